#pragma once

#include <algorithm>
#include <span>

#include "bench/wide/job.h"

namespace dfx::bench {

/// One job on one shape. Times are in milliseconds.
struct Result {
    const Job* job;
    const Shape* shape;
    std::size_t count;  ///< in the large input
    double small, large, small_floor, floor;

    [[nodiscard]] double growth() const { return large / small; }
    [[nodiscard]] double floor_growth() const { return floor / small_floor; }
    /// Half as much again allows for sorting, and for leaving a cache.
    [[nodiscard]] bool grows_too_fast() const { return growth() > 1.5 * std::max(10.0, floor_growth()); }
};

/// Prints Markdown.
void print_results(std::span<const Result> results);

}  // namespace dfx::bench
