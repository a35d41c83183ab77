#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "cli/device.h"

namespace dfx::cli {

/// docs/rendering.md explains each.
struct RenderOptions {
    std::string file;  ///< a source or an asset
    std::string out;
    std::optional<double> seconds;
    double start = 0;
    std::optional<double> fps;
    std::string size, sheet, background;
    bool premultiplied = false, ground = false;
    float exposure = 0;
    std::optional<float> bloom, yaw, pitch, fov;
    float zoom = 1;
    std::string eye, target;
    std::uint32_t seed = 0;
    std::vector<std::string> sets;
    std::vector<std::string> files;
    std::optional<unsigned> threads;
    DeviceChoice device = DeviceChoice::Auto;
    bool json = false;
};

/// `dfx render`: draws an effect into a PNG, a GIF or a flipbook sheet, and returns the exit code.
[[nodiscard]] int run_render(const RenderOptions& options);

}  // namespace dfx::cli
