#pragma once

#include "backend/runtime/state.h"

/// What newborn particles see that differs from one to the next. The host works it out for either executor.
namespace dfx::runtime {

/// Births of one request that lie side by side.
struct Brood {
    InstanceState* instance;
    BirthRequest request;
    std::uint32_t first;  ///< in the request
    std::uint32_t count;

    /// From the first lane of the columns on. `seconds` is the length of the tick.
    void fill_feeds(float seconds, Columns feeds) const;
    /// Writes those of the words that change within the tick, as they were at each birth.
    void blend_state(std::span<const Routine::Transfer> words, float seconds, Columns lane_state) const;
};

/// Whether a blended word differs between the start of the tick and its end.
[[nodiscard]] bool changes_within_tick(const InstanceState& instance, std::uint32_t word);

}  // namespace dfx::runtime
