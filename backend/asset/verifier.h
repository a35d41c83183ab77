#pragma once

#include <flatbuffers/flatbuffers.h>

#include <string_view>

namespace dfx::asset {

/// The library's own limit of a million tables would refuse large files that are sound. A table takes at least four
/// bytes, so this one refuses none, and still bounds the work on a file whose offsets all lead to the same tables.
/// The bytes must be fewer than FLATBUFFERS_MAX_BUFFER_SIZE.
[[nodiscard]] inline flatbuffers::Verifier verifier_for(std::string_view bytes) {
    constexpr flatbuffers::uoffset_t deepest = 64;
    return {reinterpret_cast<const std::uint8_t*>(bytes.data()), bytes.size(), deepest,
            static_cast<flatbuffers::uoffset_t>(bytes.size() / sizeof(flatbuffers::soffset_t))};
}

}  // namespace dfx::asset
