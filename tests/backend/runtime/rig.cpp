#include "tests/backend/runtime/rig.h"

#include <algorithm>

namespace dfx::test {

using Kind = runtime::Place::Kind;

runtime::Place Rig::source(std::string_view name, std::uint32_t component) {
    if (name == "uniform" && component < uniforms.size()) return {Kind::State, component};
    return destination(name, component);
}

runtime::Place Rig::destination(std::string_view name, std::uint32_t component) {
    return name == "lane" && component < lanes.size() ? runtime::Place{Kind::Column, component} : runtime::Place{};
}

std::optional<std::uint32_t> Rig::function(const asset::Import& /*import*/) {
    return host == nullptr ? std::nullopt : std::optional(0U);
}

bool Rig::run(std::string_view program, runtime::Simd simd) {
    const asset::Program decoded = asset::decode(program);
    const runtime::Routine routine = runtime::link(decoded, slots, *this, resources, simd);

    // The padding is full of trues and NaNs, which must never keep a loop going.
    const std::size_t count = lanes.front().size();
    const std::size_t stride = count + runtime::vector_lanes;
    std::vector<Word> words(lanes.size() * stride, runtime::true_word);
    const runtime::Columns columns{words.data(), stride};
    for (std::size_t k = 0; k < lanes.size(); ++k) std::ranges::copy(lanes[k], columns[k]);
    const bool has_finished = runtime::Machine(jobs).run(
        routine, {.lanes = count, .state = uniforms.data(), .columns = columns, .resources = &resources, .host = host});
    for (std::size_t k = 0; k < lanes.size(); ++k) std::copy_n(columns[k], count, lanes[k].begin());
    return has_finished;
}

}  // namespace dfx::test
