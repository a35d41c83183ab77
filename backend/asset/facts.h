#pragma once

#include <string>
#include <vector>

#include "backend/asset/asset.h"

namespace dfx::asset {

/// One thing that an asset says, under a key that does not change when other things do.
struct Fact {
    std::string owner;  ///< "System", or an emitter's name
    std::string key;    ///< such as "sim target" or "ParticleSpawn values"
    std::string value;

    bool operator==(const Fact&) const = default;
};

/// All that the runtime reads from the asset, with each program given by its size and hash. Verifies the parts.
[[nodiscard]] std::vector<Fact> facts(const Asset& asset);

/// Such as "ParticleSpawn" or "Stage Blur".
[[nodiscard]] std::string stack_title(const fb::Stack& stack);

}  // namespace dfx::asset
