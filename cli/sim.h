#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "cli/device.h"

namespace dfx::cli {

struct SimOptions {
    std::string file;  ///< a source or an asset
    double seconds = 5;
    double dt = 1.0 / 60;
    std::uint32_t seed = 0;
    unsigned threads = 1;
    std::vector<std::string> sets;  ///< each `User.X=V`, with V such as `3`, `true`, `1,2,3` or `(1,2,3)`
    std::string reload;             ///< a second source or asset, swapped in on the way; empty for none
    std::optional<double> at;       ///< when; by default half way
    std::string policy = "keep";
    DeviceChoice device = DeviceChoice::Auto;
    bool json = false;
};

/// `dfx sim`: plays an effect with no window, prints what its particles came to, and returns the exit code.
[[nodiscard]] int run_sim(const SimOptions& options);

}  // namespace dfx::cli
