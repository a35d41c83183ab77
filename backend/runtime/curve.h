#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "backend/runtime/words.h"

namespace dfx::fb {
struct CurveKey;
}

namespace dfx::runtime {

/// One channel of a curve as a cubic for each segment. Segment 0 lies before the first key and segment `i + 1` starts
/// at key `i`, so a time's segment is the number of keys that are not after it.
class CurveChannel {
public:
    /// With u = (time - Start) * InverseLength, the value is ((C3 * u + C2) * u + C1) * u + C0.
    enum class Row : std::uint8_t { Start, InverseLength, C0, C1, C2, C3 };

    explicit CurveChannel(std::span<const fb::CurveKey> keys, Memory* memory = std::pmr::new_delete_resource());

    [[nodiscard]] std::size_t segments() const { return segments_; }
    /// A number for each segment, padded to a whole vector.
    [[nodiscard]] const float* row(Row row) const { return &rows_[static_cast<std::size_t>(row) * stride_]; }

private:
    std::size_t segments_;
    std::size_t stride_;
    std::pmr::vector<float> rows_;
};

/// What the interface handles of an effect stand for.
class Resources {
public:
    explicit Resources(Memory* memory = std::pmr::new_delete_resource()) : curves_(memory) {}

    /// Gives the handle of a new resource, which has no channels unless it is a curve.
    Word add(std::pmr::vector<CurveChannel> channels) {
        curves_.push_back(std::move(channels));
        return static_cast<Word>(curves_.size());
    }

    /// Null unless the handle is that of a curve with this channel. A single channel serves for all.
    [[nodiscard]] const CurveChannel* curve(Word handle, std::size_t channel) const {
        if (handle == 0 || handle > curves_.size()) return nullptr;
        const std::pmr::vector<CurveChannel>& channels = curves_[handle - 1];
        if (channels.size() == 1) return channels.data();
        return channel < channels.size() ? &channels[channel] : nullptr;
    }

private:
    std::pmr::vector<std::pmr::vector<CurveChannel>> curves_;
};

}  // namespace dfx::runtime
