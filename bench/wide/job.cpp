#include "bench/wide/job.h"

#include <sys/resource.h>

#include <algorithm>
#include <ctime>
#include <limits>

namespace dfx::bench {
namespace {

double wall_time() {
    return milliseconds_since({});
}

double processor_time() {
    timespec own{};
    rusage children{};
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &own);
    getrusage(RUSAGE_CHILDREN, &children);
    return 1e3 * static_cast<double>(own.tv_sec + children.ru_utime.tv_sec + children.ru_stime.tv_sec) +
           1e-3 * static_cast<double>(children.ru_utime.tv_usec + children.ru_stime.tv_usec) +
           1e-6 * static_cast<double>(own.tv_nsec);
}

double (*now)() = wall_time;

}  // namespace

void count_processor_time() {
    now = processor_time;
}

double least_time(const Work& work, const Work& prepare) {
    // A long run evens out its own noise. A short one needs a second, with the caches warm.
    constexpr double moment = 60, long_run = 250;
    constexpr int most_runs = 25;
    const Clock::time_point start = Clock::now();
    double least = std::numeric_limits<double>::infinity();
    for (int runs = 0; runs < most_runs && milliseconds_since(start) < (runs < 3 ? long_run : moment); ++runs) {
        if (prepare) prepare();
        const double before = now();
        work();
        least = std::min(least, now() - before);
    }
    return least;
}

}  // namespace dfx::bench
