#include "backend/raster/coverage.h"

#include <algorithm>
#include <glm/common.hpp>

namespace dfx::raster {
namespace {

constexpr std::int64_t subpixels = 256;

std::int64_t floor_divide(std::int64_t number, std::int64_t positive) {
    return number / positive - (number % positive < 0 ? 1 : 0);
}

int within(std::int64_t number, int limit) {
    return static_cast<int>(std::clamp<std::int64_t>(number, 0, limit));
}

}  // namespace

glm::vec2 Coverage::snapped(glm::vec2 point) {
    return glm::floor(point * float{subpixels} + 0.5F) / float{subpixels};
}

Coverage::Coverage(const std::array<glm::vec2, 3>& corners, glm::ivec2 size) : width_(size.x) {
    for (std::size_t i = 0; i < 3; ++i) corners_[i] = snapped(corners[i]) * float{subpixels};
    auto& [a, b, c] = corners_;
    const std::int64_t area = (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
    if (area == 0) return;
    if (area < 0) std::swap(b, c);
    top_ = within(floor_divide(std::min({a.y, b.y, c.y}), subpixels), size.y);
    bottom_ = within(floor_divide(std::max({a.y, b.y, c.y}), subpixels) + 1, size.y);
}

Coverage::Row Coverage::row(int y) const {
    Row row{glm::ivec4(0), glm::ivec4(width_)};
    for (std::size_t i = 0; i < 3; ++i) {
        const Fixed from = corners_[i];
        const Fixed edge = corners_[(i + 1) % 3] - from;
        const bool owns_ties = edge.y < 0 || (edge.y == 0 && edge.x > 0);
        for (int s = 0; s < 4; ++s) {
            // The sample of pixel x is inside this edge if margin - edge.y * subpixels * x >= 0.
            const Fixed first =
                Fixed(sample_x[s] * subpixels, sample_y[s] * subpixels) + Fixed(0, y * subpixels) - from;
            const std::int64_t margin = edge.x * first.y - edge.y * first.x - (owns_ties ? 0 : 1);
            if (edge.y > 0) {
                row.end[s] = within(floor_divide(margin, edge.y * subpixels) + 1, row.end[s]);
            } else if (edge.y < 0) {
                row.begin[s] = std::max(row.begin[s], within(-floor_divide(margin, -edge.y * subpixels), width_));
            } else if (margin < 0) {
                row.end[s] = 0;
            }
        }
    }
    return row;
}

}  // namespace dfx::raster
