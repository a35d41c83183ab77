#pragma once

#include "backend/raster/film.h"
#include "cli/render.h"

namespace dfx::cli {

/// The options of `dfx render`, checked and with their defaults.
struct RenderPlan {
    raster::Shot shot;
    glm::ivec2 cells{1};  ///< the columns and rows of a PNG

    /// The bytes of the GIF or PNG.
    [[nodiscard]] std::string encode(const raster::Film& film) const;
};

/// Throws UsageError.
[[nodiscard]] RenderPlan plan_render(const RenderOptions& options);

}  // namespace dfx::cli
