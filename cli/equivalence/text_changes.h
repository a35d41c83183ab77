#pragma once

#include "cli/equivalence/table.h"

namespace dfx::equivalence {

/// Some whole lines of a text, and what takes their place.
struct Hunk {
    std::string_view before, after;
};

/// The places where two texts differ, in order. They view the texts.
[[nodiscard]] std::vector<Hunk> hunks_between(std::string_view before, std::string_view after);

/// An edit for each of those places. Each finds its place by as little text as it can, so that it depends on few other
/// edits.
[[nodiscard]] std::vector<Edit> edits_between(const Path& file, std::string_view before, std::string_view after);

}  // namespace dfx::equivalence
