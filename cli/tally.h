#pragma once

#include <array>
#include <unordered_set>

#include "backend/build/builder.h"

namespace dfx::cli {

/// Follows a run over many sources: logs diagnostics, shows progress and keeps count.
class Tally {
public:
    /// Logs what is wrong with the workspace itself.
    explicit Tally(const Workspace& workspace);

    /// Logs the report's diagnostics, except those that another source has already brought up.
    void add(const Report& report);
    /// Shows how far the run is. Call it after writing anything else.
    void show_progress() const;

    [[nodiscard]] std::size_t count(Report::Mode mode) const { return modes_[static_cast<std::size_t>(mode)]; }
    /// Such as "1 error(s), 2 warning(s)".
    [[nodiscard]] std::string problems() const;
    [[nodiscard]] int exit_code() const;

private:
    void add(const Diagnostics& diagnostics);

    std::size_t total_, done_ = 0, errors_ = 0, warnings_ = 0;
    std::array<std::size_t, 5> modes_{};
    std::unordered_set<std::string> logged_;
};

}  // namespace dfx::cli
