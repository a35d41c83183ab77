#include "backend/raster/shading.h"

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>
#include <glm/geometric.hpp>

namespace dfx::raster {
namespace {

constexpr glm::vec3 towards_sun{-0.48F, 0.36F, 0.8F};
constexpr glm::vec3 sun{0.8F, 0.76F, 0.7F};
constexpr glm::vec3 sky{0.2F, 0.24F, 0.3F};
constexpr glm::vec3 earth{0.08F, 0.07F, 0.06F};
constexpr float mask_threshold = 1.0F / 3;

}  // namespace

glm::vec3 Lighting::at(glm::vec3 position, glm::vec3 normal) const {
    const float length = glm::length(normal);
    normal = length > 0 && std::isfinite(length) ? normal / length : towards_sun;
    if (glm::dot(normal, eye - position) < 0) normal = -normal;
    glm::vec3 sum = glm::mix(earth, sky, normal.z / 2 + 0.5F) + sun * std::max(glm::dot(normal, towards_sun), 0.0F);
    for (const dfx_light& light : lights) {
        const glm::vec3 towards = to_glm(light.position) - position;
        const float squared = glm::dot(towards, towards);
        const float closeness = 1 - squared / (light.radius * light.radius);
        const float facing = glm::dot(normal, towards);
        if (closeness > 0 && facing > 0 && squared > 0) {
            sum += glm::vec3(to_glm(light.color)) * (std::pow(closeness, light.exponent) * facing / std::sqrt(squared));
        }
    }
    return sum;
}

glm::vec4 Material::shade(const Vertex& point, glm::vec2 footprint) const {
    glm::vec4 texel(1);
    if (texture != nullptr) {
        texel = texture->sample({point.uvs.x, point.uvs.y}, footprint, repeats);
        if (point.blend > 0) {
            texel += (texture->sample({point.uvs.z, point.uvs.w}, footprint, repeats) - texel) * point.blend;
        }
    }
    const float alpha = texel.a * point.color.a;
    glm::vec3 color = texel * point.color;
    if (blend == DFX_BLEND_MASKED) {
        if (alpha < mask_threshold) return glm::vec4(0);
        color /= texel.a;
    }
    if (lighting != nullptr) {
        // A surface reflects no more than it gets, so colour above 1 is a glow.
        const glm::vec3 reflected = glm::min(color, 1.0F);
        color += reflected * (lighting->at(point.position, point.normal) - 1.0F);
    }
    if (is_solid(blend)) return {color, 1};
    if (blend == DFX_BLEND_ADDITIVE) return {color * point.color.a, 0};
    if (blend == DFX_BLEND_PREMULTIPLIED) return {color, std::min(alpha, 1.0F)};
    return glm::vec4(color * point.color.a, alpha) / std::max(alpha, 1.0F);
}

}  // namespace dfx::raster
