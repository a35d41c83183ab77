#pragma once

#include "cli/equivalence/table.h"

namespace dfx::equivalence {

/// The scope that a step with some gives a system. One that it leaves out must not be touched at all.
[[nodiscard]] Scope expected_scope(const Step& step, const Path& system);

/// A sentence for each way in which a build left its scope.
[[nodiscard]] std::vector<std::string> departures(const Report& report, const Scope& scope);

}  // namespace dfx::equivalence
