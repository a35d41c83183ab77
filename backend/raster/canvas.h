#pragma once

#include <array>
#include <span>

#include "backend/raster/camera.h"
#include "backend/raster/shading.h"
#include "backend/runtime/jobs.h"

namespace dfx::raster {

/// What was drawn, ready to go over any backdrop: the result is light + through * backdrop.
struct Layer {
    Image light;  ///< its alpha is unused
    Grid<glm::vec3> through;
};

/// Draws triangles in linear light, in the order given, with four samples a pixel and one shading. Both sides are
/// drawn. The result does not depend on the number of threads.
class Canvas {
public:
    Canvas(glm::ivec2 size, const Camera& camera, runtime::Jobs& jobs);

    [[nodiscard]] const Camera& camera() const { return camera_; }
    /// The side of a pixel at that point, in centimetres.
    [[nodiscard]] float pixel_size(glm::vec3 point) const;

    /// Three indices make a triangle. One with a corner that is not finite is left out.
    void draw(const Material& material, std::span<const Vertex> vertices, std::span<const std::uint32_t> indices);

    /// Takes what has been drawn, and leaves the canvas blank.
    [[nodiscard]] Layer take();

private:
    /// Each member holds a number for each sample.
    struct Pixel {
        Quad red{}, green{}, blue{}, through{1, 1, 1, 1};
        Quad nearness{};  ///< 1 / depth, which is linear across the screen
    };
    using Tint = std::array<Quad, 3>;

    /// A vertex in clip space: it is in sight where |x| and |y| are at most z.
    struct Corner {
        glm::vec3 clip;
        Vertex vertex;
    };

    void draw_part(const Material& material, std::span<const Vertex> vertices, std::span<const std::uint32_t> indices,
                   unsigned part);
    void clip_and_fill(const Material& material, const std::array<Corner, 3>& corners, unsigned part);
    void fill(const Material& material, const std::array<Corner, 3>& corners, unsigned part);
    void blend(int x, int y, dfx_blend mode, glm::vec4 color, Quad weights);

    Camera camera_;
    runtime::Jobs& jobs_;
    Grid<Pixel> pixels_;
    Grid<Tint> tints_;  ///< of the backdrop, by channel and sample; empty until something modulates
    std::vector<glm::vec3> clip_positions_;
};

}  // namespace dfx::raster
