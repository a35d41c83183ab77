#include "backend/raster/camera.h"

#include <algorithm>
#include <glm/geometric.hpp>
#include <glm/trigonometric.hpp>
#include <limits>
#include <vector>

namespace dfx::raster {
namespace {

/// The share of the weight at each end that is not the core of the effect.
constexpr double fringe = 0.02;
/// What lies further from the core than this share of the core's size is a stray.
constexpr float stray_distance = 0.3F;
/// The share of the weight that is too faint to matter.
constexpr double negligible = 0.001;

/// How far the landmarks reach along a direction, without the strays.
float reach(std::span<const Landmark> landmarks, glm::vec3 direction) {
    std::vector<std::pair<float, float>> along;
    along.reserve(landmarks.size());
    double total = 0;
    for (const auto& [position, weight] : landmarks) {
        along.emplace_back(glm::dot(position, direction), weight);
        total += weight;
    }
    std::ranges::sort(along, std::greater());
    const auto after_share = [&](double share, float limit = std::numeric_limits<float>::max()) {
        double spare = share * total;
        for (const auto& [distance, weight] : along) {
            spare -= distance <= limit ? weight : 0;
            if (spare < 0) return distance;
        }
        return 0.0F;
    };
    const float core = after_share(fringe);
    return after_share(negligible, core + (core - after_share(1 - fringe)) * stray_distance);
}

}  // namespace

Camera Camera::turned(float yaw, float pitch, float vertical_field, float aspect) {
    const glm::vec2 sine = glm::sin(glm::radians(glm::vec2(yaw, pitch)));
    const glm::vec2 cosine = glm::cos(glm::radians(glm::vec2(yaw, pitch)));
    Camera camera;
    camera.forward = -glm::vec3(sine.x * cosine.y, cosine.x * cosine.y, sine.y);
    camera.right = {cosine.x, -sine.x, 0};
    camera.up = glm::cross(camera.forward, camera.right);
    camera.slope = glm::tan(glm::radians(vertical_field) / 2) * glm::vec2(aspect, 1);
    return camera;
}

glm::vec3 Camera::seen(glm::vec3 point) const {
    point -= position;
    return {glm::dot(point, right), glm::dot(point, up), glm::dot(point, forward)};
}

void Camera::look_at(glm::vec3 target) {
    distance = glm::distance(position, target);
    forward = (target - position) / distance;
    const glm::vec3 level = glm::cross(glm::vec3(0, 0, 1), forward);
    right = glm::length(level) > 1e-6F ? glm::normalize(level) : glm::vec3(1, 0, 0);
    up = glm::cross(forward, right);
}

Camera framed(Camera camera, std::span<const Landmark> landmarks, float fill) {
    constexpr Landmark metre_cube[] = {{glm::vec3(-50), 1}, {glm::vec3(50), 1}};
    if (landmarks.empty()) landmarks = metre_cube;
    // Each pair of opposite sides of the view is pushed in until it touches. The camera is as far back as the pair
    // that meets further back needs, and in the middle of both.
    const float middle = (reach(landmarks, camera.forward) - reach(landmarks, -camera.forward)) / 2;
    float depth = middle - 1;
    camera.position = glm::vec3(0);
    for (const auto& [side, slope] : {std::pair(camera.right, camera.slope.x), std::pair(camera.up, camera.slope.y)}) {
        const float high = reach(landmarks, side - camera.forward * (slope * fill));
        const float low = reach(landmarks, -side - camera.forward * (slope * fill));
        camera.position += side * ((high - low) / 2);
        depth = std::min(depth, -(high + low) / (2 * slope * fill));
    }
    camera.position += camera.forward * depth;
    camera.distance = middle - depth;
    return camera;
}

}  // namespace dfx::raster
