#pragma once

#include "cli/equivalence/player.h"

/// The forms in which verdicts are kept for people and for CI servers.
namespace dfx::equivalence {

/// The step's line, and below it anything that is wrong. Ends with a line break.
[[nodiscard]] std::string verdict_text(const Table& table, const Verdict& verdict);

/// Writes each side's outputs and their readable forms under `<folder>/<history>/<step>/<side>/`.
void dump(Disk& disk, const Path& folder, const Table& table, const Verdict& verdict);

/// A JUnit XML report with a test case for each step.
class JUnitReport {
public:
    void add(const Table& table, const Verdict& verdict);
    void add_error(std::string_view message);
    [[nodiscard]] std::string text(std::string_view suite) const;

private:
    std::string cases_;
    std::size_t tests_ = 0, failures_ = 0, errors_ = 0;
};

}  // namespace dfx::equivalence
