#include "backend/runtime/curve.h"

#include "backend/asset/asset.h"

namespace dfx::runtime {

CurveChannel::CurveChannel(std::span<const fb::CurveKey> keys, Memory* memory)
    : segments_(keys.size() + 1),
      stride_(std::max(segments_, vector_lanes)),
      rows_((static_cast<std::size_t>(Row::C3) + 1) * stride_, memory) {
    const auto set = [&](Row row, std::size_t segment, double number) {
        rows_[static_cast<std::size_t>(row) * stride_ + segment] = static_cast<float>(number);
    };
    if (!keys.empty()) set(Row::C0, 0, keys.front().value());
    for (std::size_t segment = 1; segment < segments_; ++segment) {
        const fb::CurveKey& from = keys[segment - 1];
        set(Row::Start, segment, from.time());
        set(Row::C0, segment, from.value());
        if (segment == keys.size() || from.interpolation() == fb::Interpolation::Constant) continue;

        const fb::CurveKey& to = keys[segment];
        const double length = double{to.time()} - from.time();
        const double rise = double{to.value()} - from.value();
        set(Row::InverseLength, segment, 1 / length);
        if (from.interpolation() == fb::Interpolation::Linear) {
            set(Row::C1, segment, rise);
        } else {
            const double leave = from.leave() * length;
            const double arrive = to.arrive() * length;
            set(Row::C1, segment, leave);
            set(Row::C2, segment, 3 * rise - 2 * leave - arrive);
            set(Row::C3, segment, leave + arrive - 2 * rise);
        }
    }
}

}  // namespace dfx::runtime
