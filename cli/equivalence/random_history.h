#pragma once

#include "cli/equivalence/table.h"

namespace dfx::equivalence {

/// Invents edits of a system and of the files that it uses. About one step in ten breaks the build, and the next one
/// mends it; a few damage the outputs. The same files, seed and number give the same table, and a shorter one is the
/// start of a longer. The table is empty if the system does not build to begin with.
[[nodiscard]] Table random_history(Disk& disk, const Workspace::Item& system, std::size_t steps, std::uint64_t seed,
                                   std::uint32_t number);

}  // namespace dfx::equivalence
