#pragma once

#include <functional>
#include <span>

#include "bench/wide/shapes.h"

namespace dfx::bench {

using Work = std::function<void()>;

/// The least time that the work takes, in milliseconds, over as many runs as fit in a moment. `prepare` comes before
/// each run, and is not timed.
[[nodiscard]] double least_time(const Work& work, const Work& prepare = {});
/// From now on, times are those for which this process and its children ran. They suffer less from a busy machine.
void count_processor_time();

/// Gives milliseconds. It finds the input built, and leaves it so.
using Measure = double (*)(const Input& input);

/// The least that any program must do for a job, or a peer that does the same.
struct Floor {
    std::string_view name;
    Measure measure;
};

struct Job {
    std::string_view name;
    unsigned bulk;  ///< it runs on the shapes that have any of it
    Measure measure;
    const Floor& floor;
};

[[nodiscard]] std::span<const Job> command_jobs();
[[nodiscard]] std::span<const Job> api_jobs();

}  // namespace dfx::bench
