#pragma once

#include <span>
#include <string>
#include <vector>

#include "digest/stored.h"

namespace dfx::digest {

/// One part of a system that an edit reached.
struct Change {
    enum class Kind : std::uint8_t {
        Added,
        Removed,
        Moved,
        Values,   ///< only data changed
        Rebuilt,  ///< a stack whose code changed
    };

    std::string owner;  ///< an emitter's name, or "System"
    std::string part;   ///< a stack or section; empty for the whole emitter
    Kind kind{};
    std::uint32_t added = 0, changed = 0, removed = 0;  ///< arguments or entries
    std::vector<std::uint32_t> statements;              ///< the places in the new stack of those that are new or edited

    /// Such as `Sparks ParticleSpawn values(+0 ~1 -0)`.
    [[nodiscard]] std::string text() const;
};

struct ChangeSet {
    std::vector<Change> changes;
    std::uint32_t emitters_rebuilt = 0;  ///< new ones
    std::uint32_t stacks_rebuilt = 0;    ///< new ones, and those whose structure changed
    /// Arguments, parameter defaults and entries of Defaults that were added, or changed and kept their shape.
    std::uint32_t values_written = 0;
    std::uint32_t reset = 0;  ///< arguments whose chain or expression changed shape
};

/// What an edit did to the plan. Comments and spacing do nothing to it. `before` is empty for a full build.
[[nodiscard]] ChangeSet diff(std::span<const Part> before, std::span<const Part> after);

}  // namespace dfx::digest
