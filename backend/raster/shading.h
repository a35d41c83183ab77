#pragma once

#include <array>
#include <glm/vec3.hpp>
#include <span>

#include "backend/raster/quad.h"
#include "backend/raster/texture.h"
#include "dfx.h"

namespace dfx::raster {

struct Vertex {
    glm::vec3 position{0};
    float blend = 0;  ///< the weight of the second UV
    glm::vec3 normal{0};
    float softness = 0;  ///< it fades out over this distance in front of anything solid
    glm::vec4 color{1};
    glm::vec4 uvs{0};  ///< two of them
};

/// The point of a triangle at which the corners b and c have these weights.
[[nodiscard]] inline Vertex interpolated(const Vertex& a, const Vertex& b, const Vertex& c, glm::vec2 weights) {
    using Quads = std::array<Quad, sizeof(Vertex) / sizeof(Quad)>;
    auto point = std::bit_cast<Quads>(a);
    for (std::size_t i = 0; i < point.size(); ++i) {
        const Quad first = point[i];
        point[i] =
            first + (std::bit_cast<Quads>(b)[i] - first) * weights.x + (std::bit_cast<Quads>(c)[i] - first) * weights.y;
    }
    return std::bit_cast<Vertex>(point);
}

/// What falls on solid surfaces: the effect's lights, and a fixed sun and sky.
struct Lighting {
    std::span<const dfx_light> lights;
    glm::vec3 eye;  ///< a surface is lit on the side that faces it

    [[nodiscard]] glm::vec3 at(glm::vec3 position, glm::vec3 normal) const;
};

[[nodiscard]] constexpr bool is_solid(dfx_blend blend) {
    return blend == DFX_BLEND_OPAQUE || blend == DFX_BLEND_MASKED;
}

/// Whether the mode takes a texture's colour as it is. The others want it multiplied by alpha.
[[nodiscard]] constexpr bool takes_plain_color(dfx_blend blend) {
    return blend == DFX_BLEND_OPAQUE || blend == DFX_BLEND_PREMULTIPLIED;
}

struct Material {
    dfx_blend blend = DFX_BLEND_TRANSLUCENT;
    const Texture* texture = nullptr;
    glm::bvec2 repeats{false, false};
    const Lighting* lighting = nullptr;  ///< null for a surface that shines with its own colour
    bool writes_depth = is_solid(blend);

    /// The light that a point adds, and in alpha how much of what is behind it it replaces.
    [[nodiscard]] glm::vec4 shade(const Vertex& point, glm::vec2 footprint) const;
};

[[nodiscard]] inline glm::vec3 to_glm(const dfx_vec3& v) {
    return {v.x, v.y, v.z};
}
[[nodiscard]] inline glm::vec4 to_glm(const dfx_color& c) {
    return {c.r, c.g, c.b, c.a};
}

}  // namespace dfx::raster
