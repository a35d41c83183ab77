#pragma once

#include <array>

namespace dfx::runtime {

using Vector3 = std::array<float, 3>;

/// Where the owner of an effect stands: a local point is scaled, then turned, then moved.
struct Transform {
    Vector3 position{};
    std::array<float, 4> rotation{0, 0, 0, 1};  ///< a unit quaternion: x, y, z, w
    Vector3 scale{1, 1, 1};

    bool operator==(const Transform&) const = default;
};

/// With a rotation of unit length. Throws std::invalid_argument if a number is not finite or the rotation is zero.
[[nodiscard]] Transform normalised(Transform transform);

/// The transform `part` of the way from one to the other, turning the short way round.
[[nodiscard]] Transform blend(const Transform& from, const Transform& to, float part);

}  // namespace dfx::runtime
