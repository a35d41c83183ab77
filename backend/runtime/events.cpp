#include "backend/runtime/events.h"

#include <bit>

#include "backend/runtime/engine.h"

namespace dfx::runtime {
namespace {

/// (v, w) times a matrix of the state.
Vector3 multiply(const Vector3& v, float w, const Word* matrix) {
    Vector3 result{};
    for (std::size_t i = 0; i < 3; ++i) {
        const auto row = [&](std::size_t k) { return std::bit_cast<float>(matrix[4 * k + i]); };
        result[i] = v[0] * row(0) + v[1] * row(1) + v[2] * row(2) + w * row(3);
    }
    return result;
}

}  // namespace

EventPayload change_space(EventPayload payload, bool from_local, bool to_local, const Word* state) {
    if (from_local == to_local) return payload;
    const Word* const matrix = state + (to_local ? engine::WorldToLocal : engine::LocalToWorld);
    payload.position = multiply(payload.position, 1, matrix);
    payload.velocity = multiply(payload.velocity, 0, matrix);
    payload.acceleration = multiply(payload.acceleration, 0, matrix);
    payload.normal = multiply(payload.normal, 0, matrix + engine::no_scale);
    return payload;
}

void EventLog::begin_frame() {
    events_.erase(events_.begin(), events_.begin() + static_cast<std::ptrdiff_t>(this_tick_));
    last_tick_ = this_tick_ = 0;
    this_frame_ = events_.size();
}

void EventLog::clear() {
    events_.clear();
    last_tick_ = this_tick_ = this_frame_ = 0;
}

}  // namespace dfx::runtime
