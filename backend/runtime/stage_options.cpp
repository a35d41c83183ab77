#include "backend/runtime/stage_options.h"

#include <algorithm>

namespace dfx::runtime {

using asset::InvalidAsset;

void read_stage_options(Stage& stage, stored::Properties options, const Names& names) {
    const auto option = [&](std::string_view name, double otherwise) {
        Stage::Option result{static_cast<Word>(stored::to_int(options.number(name).value_or(otherwise)))};
        const std::optional<Names::Entry> entry = names.find(options.string(name), 0);
        if (entry && entry->attribute == nullptr) result.word = entry->offset;
        return result;
    };
    const auto choice = [&](std::string_view name, Word last, double otherwise) {
        const Word number = option(name, otherwise).literal;
        if (number > last) throw InvalidAsset("a stage has an unknown " + std::string(name));
        return number;
    };
    stage.enabled = option("Enabled", 1);
    stage.iterations = option("NumIterations", 1);
    if (stage.iterations.literal > max_iterations) {
        throw InvalidAsset("the stage '" + std::string(stage.on_particles.name) + "' may have " +
                           std::to_string(max_iterations) + " iterations at most");
    }
    stage.handle = option("DataInterface", 0);
    stage.iteration = static_cast<Stage::Iteration>(choice("Iteration", 2, options.find("DataInterface") != nullptr));
    stage.when = static_cast<Stage::When>(choice("ExecuteBehavior", 2, 0));

    constexpr std::array counts{"ElementCountX", "ElementCountY", "ElementCountZ"};
    constexpr std::array sides{"OverrideGpuDispatchNumThreadsX", "OverrideGpuDispatchNumThreadsY",
                               "OverrideGpuDispatchNumThreadsZ"};
    constexpr std::array usual_side{64.0, 8.0, 4.0};
    const double last_counted = options.find(counts[2]) != nullptr ? 2 : options.find(counts[1]) != nullptr;
    const Word last_axis = std::min(choice("DirectDispatchType", 3, last_counted), 2U);
    const bool counts_groups = choice("DirectDispatchElementType", 2, 0) == 2;
    const bool has_own_sides = option("OverrideGpuDispatchNumThreads", 0).literal != 0;
    stage.factors.fill({1});
    for (Word axis = 0; axis <= last_axis; ++axis) {
        stage.factors[axis] = option(counts[axis], 1);
        if (counts_groups) stage.factors[3 + axis] = option(has_own_sides ? sides[axis] : "", usual_side[last_axis]);
    }

    const std::optional<Names::Entry> state = names.find(options.string("ParticleIterationStateBinding"), 0);
    if (option("ParticleIterationStateEnabled", 0).literal != 0 && state && state->attribute != nullptr) {
        const auto end = [&](std::uint32_t i) {
            return stored::to_int(options.number("ParticleIterationStateRange", i).value_or(0));
        };
        stage.filter = {state->attribute, end(0), end(1)};
    }
}

}  // namespace dfx::runtime
