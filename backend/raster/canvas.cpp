#include "backend/raster/canvas.h"

#include <algorithm>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/mat2x2.hpp>
#include <glm/matrix.hpp>
#include <utility>

#include "backend/raster/coverage.h"

namespace dfx::raster {
namespace {

/// Threads take turns at bands of this many rows.
constexpr int band_height = 8;
constexpr int plane_count = 5;
constexpr float farthest = 1e18F;

/// How far inside each clipping plane a point is: the near plane, then the sides of a view `widening` times as wide.
std::array<float, plane_count> margins(glm::vec3 clip, const Camera& camera, float widening) {
    const float edge = clip.z * widening;
    return {clip.z - camera.distance / 1000, edge - clip.x, edge + clip.x, edge - clip.y, edge + clip.y};
}

/// A bit for each plane that the point is outside.
unsigned outside(const std::array<float, plane_count>& inside_by) {
    unsigned planes = 0;
    for (int i = 0; i < plane_count; ++i) planes |= inside_by[i] < 0 ? 1U << i : 0;
    return planes;
}

/// Triangles are cut only where they leave this wider view. Coverage does the rest exactly.
constexpr float guard_band = 4;

constexpr Quad zeros{0, 0, 0, 0};
constexpr Quad ones{1, 1, 1, 1};

float sum(Quad samples) {
    return (samples[0] + samples[1]) + (samples[2] + samples[3]);
}

Quad greater(Quad a, Quad b) {
    return a < b ? b : a;
}

/// Interpolation across a triangle on the screen, from values that are linear there: 1 / depth, and the weights of
/// the second and third corner over depth.
class Gradients {
public:
    Gradients(const std::array<glm::vec2, 3>& corners, glm::vec3 nearness) : origin_(corners[0]), first_(nearness[0]) {
        const glm::dmat2 weights = glm::inverse(glm::dmat2(corners[1] - origin_, corners[2] - origin_));
        for (int axis = 0; axis < 2; ++axis) {
            const glm::vec2 step = weights[axis];
            steps_[axis] = {step.x * nearness[1], step.y * nearness[2],
                            step.x * (nearness[1] - first_) + step.y * (nearness[2] - first_)};
        }
    }

    [[nodiscard]] Quad nearness_of_samples(glm::vec2 pixel) const {
        pixel -= origin_;
        return first_ + (to_quad(sample_x) + pixel.x) * steps_[0].z + (to_quad(sample_y) + pixel.y) * steps_[1].z;
    }

    struct Point {
        glm::vec2 weights;
        glm::vec2 across, down;  ///< how the weights change from pixel to pixel
        float depth;
    };

    [[nodiscard]] Point at(glm::vec2 point) const {
        point -= origin_;
        const glm::vec3 linear = steps_[0] * point.x + steps_[1] * point.y;
        const float depth = 1 / std::max(first_ + linear.z, 1 / farthest);
        const glm::vec2 weights = glm::clamp(glm::vec2(linear) * depth, 0.0F, 1.0F);
        const auto change = [&](glm::vec3 step) { return (glm::vec2(step) - weights * step.z) * depth; };
        return {weights / std::max(weights.x + weights.y, 1.0F), change(steps_[0]), change(steps_[1]), depth};
    }

private:
    glm::vec2 origin_;
    float first_;
    std::array<glm::vec3, 2> steps_{};
};

}  // namespace

Canvas::Canvas(glm::ivec2 size, const Camera& camera, runtime::Jobs& jobs)
    : camera_(camera), jobs_(jobs), pixels_(size.x, size.y) {}

float Canvas::pixel_size(glm::vec3 point) const {
    return camera_.seen(point).z * 2 * camera_.slope.y / static_cast<float>(pixels_.height);
}

void Canvas::draw(const Material& material, std::span<const Vertex> vertices, std::span<const std::uint32_t> indices) {
    if (material.blend == DFX_BLEND_MODULATE && tints_.pixels.empty()) {
        tints_ = Grid<Tint>(pixels_.width, pixels_.height, {ones, ones, ones});
    }
    clip_positions_.clear();
    for (const Vertex& vertex : vertices) {
        clip_positions_.push_back(camera_.seen(vertex.position) / glm::vec3(camera_.slope, 1));
    }
    auto work = [&](unsigned part) { draw_part(material, vertices, indices, part); };
    jobs_.run([](void* context, unsigned part) { (*static_cast<decltype(work)*>(context))(part); }, &work);
}

void Canvas::draw_part(const Material& material, std::span<const Vertex> vertices,
                       std::span<const std::uint32_t> indices, unsigned part) {
    for (std::size_t first = 0; first + 2 < indices.size(); first += 3) {
        std::array<Corner, 3> corners;
        unsigned all_outside = ~0U;
        unsigned any_outside = 0;
        bool is_finite = true;
        for (std::size_t i = 0; i < 3; ++i) {
            const glm::vec3 clip = clip_positions_[indices[first + i]];
            corners[i] = {clip, vertices[indices[first + i]]};
            all_outside &= outside(margins(clip, camera_, 1));
            any_outside |= outside(margins(clip, camera_, guard_band));
            is_finite = is_finite && glm::dot(clip, clip) < farthest * farthest;
        }
        if (!is_finite || all_outside != 0) continue;
        any_outside != 0 ? clip_and_fill(material, corners, part) : fill(material, corners, part);
    }
}

void Canvas::clip_and_fill(const Material& material, const std::array<Corner, 3>& corners, unsigned part) {
    // Each plane adds one corner at most, but for rounding.
    std::array<Corner, 3 + 2 * plane_count> polygon{corners[0], corners[1], corners[2]};
    std::size_t count = 3;
    for (int plane = 0; plane < plane_count; ++plane) {
        const auto margin = [&](const Corner& corner) { return margins(corner.clip, camera_, guard_band)[plane]; };
        const auto before = polygon;
        const std::size_t count_before = std::exchange(count, 0);
        for (std::size_t i = 0; i < count_before && count + 2 <= polygon.size(); ++i) {
            const Corner& from = before[i];
            const Corner& to = before[(i + 1) % count_before];
            const bool starts_inside = margin(from) >= 0;
            if (starts_inside) polygon[count++] = from;
            if (starts_inside == (margin(to) >= 0)) continue;
            // Always from the inside out, so that two triangles cut their shared edge at the very same point.
            const Corner& in = starts_inside ? from : to;
            const Corner& out = starts_inside ? to : from;
            const float share = margin(in) / (margin(in) - margin(out));
            polygon[count++] = {glm::mix(in.clip, out.clip, share),
                                interpolated(in.vertex, out.vertex, in.vertex, {share, 0})};
        }
    }
    for (std::size_t i = 2; i < count; ++i) fill(material, {polygon[0], polygon[i - 1], polygon[i]}, part);
}

// A vec4 that is passed to a function goes through memory in halves, which costs more than the arithmetic.
[[gnu::flatten]] void Canvas::fill(const Material& material, const std::array<Corner, 3>& corners, unsigned part) {
    const glm::ivec2 size(pixels_.width, pixels_.height);
    std::array<glm::vec2, 3> screen{};
    glm::vec3 corner_nearness(0);
    for (int i = 0; i < 3; ++i) {
        const glm::vec3 clip = corners[i].clip;
        // The limits only catch what rounding left outside the planes.
        corner_nearness[i] = 1 / std::max(clip.z, camera_.distance / 2000);
        const glm::vec2 unit = glm::clamp(glm::vec2(clip.x, -clip.y) * corner_nearness[i], -guard_band, guard_band);
        screen[i] = Coverage::snapped((unit + 1.0F) * glm::vec2(size) / 2.0F);
    }
    const Coverage coverage(screen, size);
    if (coverage.top() == coverage.bottom()) return;
    const Gradients gradients(screen, corner_nearness);
    const Vertex& a = corners[0].vertex;
    const Vertex& b = corners[1].vertex;
    const Vertex& c = corners[2].vertex;
    const glm::mat2 uv_of_weights(glm::vec2(b.uvs - a.uvs), glm::vec2(c.uvs - a.uvs));

    const unsigned parts = jobs_.parts();
    for (int y = coverage.top(); y < coverage.bottom(); ++y) {
        if (static_cast<unsigned>(y / band_height) % parts != part) continue;
        const auto [begin, end] = coverage.row(y);
        int left = size.x;
        int right = 0;
        for (int s = 0; s < 4; ++s) {
            if (begin[s] >= end[s]) continue;
            left = std::min(left, begin[s]);
            right = std::max(right, end[s]);
        }
        const Quad begins = to_quad(begin);
        const Quad ends = to_quad(end);
        for (int x = left; x < right; ++x) {
            Pixel& pixel = pixels_.at(x, y);
            const Quad nearness = gradients.nearness_of_samples({x, y});
            const auto column = static_cast<float>(x);
            const auto is_seen = (begins <= column) & (ends > column) & (nearness >= pixel.nearness);
            Quad weights = is_seen ? ones : zeros;
            const float count = sum(weights);
            if (count == 0) continue;

            // The middle of the covered samples is inside the triangle, where the pixel's own middle may not be.
            const glm::vec2 middle =
                count == 4 ? glm::vec2(0.5F)
                           : glm::vec2(sum(weights * to_quad(sample_x)), sum(weights * to_quad(sample_y))) / count;
            const Gradients::Point place = gradients.at(glm::vec2(x, y) + middle);
            const Vertex point = interpolated(a, b, c, place.weights);
            const glm::vec2 across = uv_of_weights * place.across;
            const glm::vec2 down = uv_of_weights * place.down;
            const glm::vec4 color = material.shade(point, glm::sqrt(across * across + down * down));
            if (color == glm::vec4(0)) continue;

            if (material.writes_depth) {
                pixel.nearness = greater(pixel.nearness, nearness * weights);
            } else if (point.softness > 0) {
                const Quad gap = 1.0F / greater(pixel.nearness, ones / farthest) - place.depth;
                const Quad share = greater(gap / point.softness, zeros);
                weights *= ones < share ? ones : share;
            }
            blend(x, y, material.blend, color, weights);
        }
    }
}

void Canvas::blend(int x, int y, dfx_blend mode, glm::vec4 color, Quad weights) {
    Pixel& pixel = pixels_.at(x, y);
    const Quad kept = 1.0F - weights * color.a;
    if (mode == DFX_BLEND_MODULATE) {
        const Tint tint{kept + weights * color.r, kept + weights * color.g, kept + weights * color.b};
        pixel.red *= tint[0];
        pixel.green *= tint[1];
        pixel.blue *= tint[2];
        for (std::size_t i = 0; i < tint.size(); ++i) tints_.at(x, y)[i] *= tint[i];
        return;
    }
    pixel.red = pixel.red * kept + weights * color.r;
    pixel.green = pixel.green * kept + weights * color.g;
    pixel.blue = pixel.blue * kept + weights * color.b;
    pixel.through *= kept;
}

Layer Canvas::take() {
    Layer layer{{pixels_.width, pixels_.height}, {pixels_.width, pixels_.height}};
    for (std::size_t i = 0; i < pixels_.pixels.size(); ++i) {
        const Pixel pixel = std::exchange(pixels_.pixels[i], {});
        layer.light.pixels[i] = glm::vec4(sum(pixel.red), sum(pixel.green), sum(pixel.blue), 0) / 4.0F;
        for (int channel = 0; channel < 3; ++channel) {
            const Quad tint = tints_.pixels.empty() ? ones : tints_.pixels[i][channel];
            layer.through.pixels[i][channel] = sum(pixel.through * tint) / 4;
        }
    }
    tints_ = {};
    return layer;
}

}  // namespace dfx::raster
