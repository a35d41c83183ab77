#pragma once

#include "backend/runtime/reload/saved.h"

/// A saved state as bytes: "DFXS", the format's version, the XXH3-64 of the rest, then snapshot.fbs.
namespace dfx::runtime {

/// It rises only with a change that an older release would misread. All earlier versions stay readable.
inline constexpr std::uint32_t snapshot_version = 1;

/// Throws std::invalid_argument if the bytes would pass `asset::largest_size`.
[[nodiscard]] std::pmr::vector<char> write_snapshot(const Saved& saved);

/// Verifies the bytes, which need no alignment, or throws asset::InvalidAsset. The result has its own copy of them.
[[nodiscard]] Saved read_snapshot(std::string_view bytes, Memory* memory = std::pmr::new_delete_resource());

}  // namespace dfx::runtime
