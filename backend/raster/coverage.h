#pragma once

#include <array>
#include <cstdint>
#include <glm/vec2.hpp>
#include <glm/vec4.hpp>

namespace dfx::raster {

/// Where a pixel's four samples lie from its top left corner: a rotated grid, so that no two share a row or column.
constexpr glm::vec4 sample_x{0.375F, 0.875F, 0.125F, 0.625F};
constexpr glm::vec4 sample_y{0.125F, 0.375F, 0.625F, 0.875F};

/// The samples inside a triangle. Corners snap to 1/256 of a pixel and the rest is exact, with a sample on an edge
/// going to the triangle below it or to its right. So neighbours leave no gap and share no sample.
class Coverage {
public:
    /// Sample s of pixel x is inside if begin[s] <= x < end[s].
    struct Row {
        glm::ivec4 begin, end;
    };

    /// Corners are in pixels, y down, in either winding, and within a million of the origin.
    Coverage(const std::array<glm::vec2, 3>& corners, glm::ivec2 size);

    [[nodiscard]] static glm::vec2 snapped(glm::vec2 point);

    /// Rows outside top() <= y < bottom() are empty.
    [[nodiscard]] int top() const { return top_; }
    [[nodiscard]] int bottom() const { return bottom_; }
    [[nodiscard]] Row row(int y) const;

private:
    using Fixed = glm::vec<2, std::int64_t>;

    std::array<Fixed, 3> corners_{};  ///< clockwise
    int width_, top_ = 0, bottom_ = 0;
};

}  // namespace dfx::raster
