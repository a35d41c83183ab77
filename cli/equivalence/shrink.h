#pragma once

#include "cli/equivalence/player.h"

namespace dfx::equivalence {

/// A table that still fails at its last step, and from which no step, edit or changed line can be dropped, nor two
/// steps joined. If the table does not fail, it comes back as it is.
[[nodiscard]] Table shrink(Disk& disk, Table table, const Rules& rules);

}  // namespace dfx::equivalence
