#pragma once

#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <span>

namespace dfx::raster {

/// A perspective camera in an effect's own space: left-handed, Z up, in centimetres.
struct Camera {
    glm::vec3 position{0};
    glm::vec3 forward{1, 0, 0}, right{0, 1, 0}, up{0, 0, 1};
    glm::vec2 slope{1};    ///< the tangents of half the horizontal and half the vertical field of view
    float distance = 100;  ///< to the subject; what is a thousand times nearer is clipped

    /// Angles are in degrees. With a yaw of 0, +X is to the right and the camera is at +Y; a pitch above 0 looks down.
    [[nodiscard]] static Camera turned(float yaw, float pitch, float vertical_field, float aspect);

    /// Distances to the right, up and forward.
    [[nodiscard]] glm::vec3 seen(glm::vec3 point) const;
    /// Turns to face a point, staying upright.
    void look_at(glm::vec3 target);
};

/// A piece of an effect, and how much it matters that the picture holds it.
struct Landmark {
    glm::vec3 position;
    float weight;
};

/// Moves the camera, without turning it, as close as it can be with the landmarks inside `fill` of the picture. A few
/// strays far from the rest are left out. With none, it frames a cube of a metre about the origin.
[[nodiscard]] Camera framed(Camera camera, std::span<const Landmark> landmarks, float fill);

}  // namespace dfx::raster
