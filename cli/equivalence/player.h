#pragma once

#include <array>
#include <functional>
#include <map>

#include "cli/equivalence/evidence.h"
#include "cli/equivalence/scratch_disk.h"

namespace dfx::equivalence {

/// The three ways in which each step is built.
enum Side : std::uint8_t {
    Resident,  ///< incrementally, by one builder that lives through the history
    Afresh,    ///< incrementally, by a new builder that knows only what is on the disk
    Full,
};
inline constexpr std::array<std::string_view, 3> side_names{"resident", "afresh", "full"};

/// A running builder: gives a report for each source of a workspace.
using Build = std::function<std::vector<Report>(const Workspace&)>;
[[nodiscard]] Build start_builder(Disk& disk, const BuildOptions& options);

struct Rules {
    bool checks_scope = false;
    /// Starts the builder under test.
    std::function<Build(Disk&, const BuildOptions&)> start = start_builder;
};

struct Verdict {
    enum class Outcome : std::uint8_t { Incremental, Fallback, Rejected };

    std::size_t number = 0;  ///< from 1
    std::string name;
    Outcome outcome = Outcome::Incremental;
    std::vector<std::string> differences;
    std::vector<std::string> departures;         ///< from the expected scope
    std::array<std::vector<Evidence>, 3> sides;  ///< for each side, its systems in order of path
    std::array<double, 3> milliseconds{};

    [[nodiscard]] bool passed() const { return differences.empty() && departures.empty(); }
    /// What the resident builder did, in one line.
    [[nodiscard]] std::string summary() const;
};

/// Plays one table on a scratch copy of the disk.
class Player {
public:
    /// Builds the fixture. Throws BadHistory if that fails. The table and the rules must outlive the player.
    Player(Disk& disk, const Table& table, const Rules& rules);

    [[nodiscard]] bool has_next() const { return played_ < table_.steps.size(); }
    /// Plays a step. After a difference, the incremental sides start again from the full build's outputs, so each
    /// step is judged alone. Throws BadHistory if the step does not fit the fixture.
    [[nodiscard]] Verdict next();

private:
    /// What is known of a system from its last good build.
    struct Built {
        Path asset, digest;  ///< relative to a side's folder
        OutputFiles files, older;
        std::string state;
        bool is_damaged = false;
    };

    [[nodiscard]] Path folder(Side side) const { return outputs_ / side_names[side]; }
    [[nodiscard]] BuildOptions options(Side side) const;
    [[nodiscard]] OutputFiles files(Side side, const Built& built);
    void restore(Side side, const Built& built, const OutputFiles& contents);

    void apply(const Step& step);
    void damage(const Edit& edit, Side side, const Built& built);
    void build(Side side, Verdict& verdict);
    void examine(Side side, std::size_t system, Verdict& verdict);
    void judge(Verdict& verdict);
    void check_scope(const Step& step, Verdict& verdict) const;
    void remember(const Verdict& verdict);
    void restart();

    ScratchDisk disk_;
    const Table& table_;
    const Rules& rules_;
    Path outputs_;
    Build resident_;
    std::map<Path, Built> built_;
    std::size_t played_ = 0;
};

}  // namespace dfx::equivalence
