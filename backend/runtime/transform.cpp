#include "backend/runtime/transform.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <stdexcept>

namespace dfx::runtime {
namespace {

using Quaternion = std::array<float, 4>;

double dot(const Quaternion& a, const Quaternion& b) {
    return std::inner_product(a.begin(), a.end(), b.begin(), 0.0, std::plus(), std::multiplies<double>());
}

Quaternion unit(Quaternion q) {
    const double length = std::sqrt(dot(q, q));
    for (float& x : q) x = static_cast<float>(x / length);
    return q;
}

template <std::size_t n>
std::array<float, n> mix(std::array<float, n> from, const std::array<float, n>& to, float part) {
    for (std::size_t i = 0; i < n; ++i) from[i] = std::lerp(from[i], to[i], part);
    return from;
}

/// The rotation halfway between two that are at most half a turn apart.
Quaternion middle(const Quaternion& a, const Quaternion& b) {
    return unit(mix(a, b, 0.5F));
}

}  // namespace

Transform normalised(Transform transform) {
    const auto is_finite = [](const auto& numbers) {
        return std::ranges::all_of(numbers, [](float x) { return std::isfinite(x); });
    };
    if (!is_finite(transform.position) || !is_finite(transform.rotation) || !is_finite(transform.scale)) {
        throw std::invalid_argument("a transform has a number that is not finite");
    }
    if (transform.rotation == Quaternion{}) throw std::invalid_argument("a transform's rotation is all zeros");
    transform.rotation = unit(transform.rotation);
    return transform;
}

Transform blend(const Transform& from, const Transform& to, float part) {
    if (part >= 1) return to;
    Transform result{mix(from.position, to.position, part), from.rotation, mix(from.scale, to.scale, part)};
    if (from.rotation == to.rotation) return result;

    Quaternion low = from.rotation;
    Quaternion high = to.rotation;
    if (dot(low, high) < 0) std::ranges::transform(high, high.begin(), std::negate());
    // Halving is exact, and along a short arc a straight blend is even. Trigonometry would differ between C libraries.
    for (; dot(low, high) < 0.999; part *= 2) {
        (part < 0.5F ? high : low) = middle(low, high);
        if (part >= 0.5F) part -= 0.5F;
    }
    result.rotation = unit(mix(low, high, part));
    return result;
}

}  // namespace dfx::runtime
