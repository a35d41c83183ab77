#pragma once

#include <optional>

#include "backend/raster/canvas.h"

/// From linear light to the bytes of a picture.
namespace dfx::raster {

struct Look {
    float exposure = 0;  ///< in stops
    float bloom = 0;     ///< the share of the light above 1 that is spread about as a glow
    /// In linear light. The tone map passes it by, so that it comes out exactly. With none, the picture has alpha.
    std::optional<glm::vec3> backdrop;
    /// Colour is the light to add and alpha what to take from the scene, which is exact for additive light too.
    /// Otherwise alpha is raised to carry that light, which is exact over black.
    bool is_premultiplied = false;
};

/// Leaves light up to 0.5 alone and rolls the rest off towards 1, each channel by itself as film does, so that fire
/// turns from orange through yellow to white.
[[nodiscard]] glm::vec3 tone_mapped(glm::vec3 light);

[[nodiscard]] Picture develop(Layer layer, const Look& look);

/// Frames of one size, in rows from the top left. Cells after the last frame are clear.
[[nodiscard]] Picture make_sheet(std::span<const Picture> frames, glm::ivec2 cells);

}  // namespace dfx::raster
