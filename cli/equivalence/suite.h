#pragma once

#include "cli/equivalence/player.h"

namespace dfx::equivalence {

/// Which histories to play.
struct Selection {
    std::vector<Path> paths;   ///< tables, systems or folders; none means the project
    std::vector<Path> tables;  ///< played instead of those under the paths
    /// The number of edits to generate. With none asked for, some are generated if there is no table.
    std::optional<std::size_t> random;
    std::uint64_t seed = 1;
    std::vector<std::string> fixtures;  ///< parts of the names of the histories to play; none means all
    /// Numbers, ranges such as `3-7` or parts of names. Earlier steps are played too, but not reported.
    std::vector<std::string> steps;
};

inline constexpr std::size_t default_random_edits = 200;

struct Totals {
    std::size_t steps = 0;
    std::size_t incremental = 0, fallbacks = 0, rejected = 0;  ///< these add up to the steps
    std::size_t differences = 0, out_of_scope = 0;             ///< steps that had any
    std::size_t errors = 0;                                    ///< histories that could not be played

    [[nodiscard]] bool passed() const { return steps > 0 && differences == 0 && out_of_scope == 0 && errors == 0; }
};

/// Hears the results as they come.
struct Listener {
    std::function<void(const Table&, const Verdict&)> step;
    std::function<void(const std::string&)> error;
    /// The first generated history that failed, made as small as it can be.
    std::function<void(const Table&)> shrunk;
};

/// Finds or generates the histories and plays them, past any failure. Never writes to the disk.
[[nodiscard]] Totals run_suite(Disk& disk, const Path& working_folder, const Selection& selection, const Rules& rules,
                               const Listener& listener);

}  // namespace dfx::equivalence
