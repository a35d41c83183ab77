#pragma once

#include <cstdint>
#include <vector>

#include "tests/backend/runtime/rig.h"

namespace dfx::test {

/// A program with nested branches, blocks, loops, exits and calls, and data to run it on.
/// Variable k of each storage holds a float, an integer or a bool as k % 3 is 0, 1 or 2.
struct RandomCase {
    ir::Function function;
    std::vector<std::vector<Word>> lanes;
    std::vector<Word> uniforms;
    std::vector<Word> slots;
};

[[nodiscard]] RandomCase random_case(std::uint32_t seed);

/// The one import of random programs. It folds its two integers into what the lane has been told so far, and
/// returns two results that depend on all of that.
struct Recorder final : runtime::Host {
    std::vector<Word> memory;

    explicit Recorder(std::size_t lanes) : memory(lanes) {}
    std::array<Word, 2> record(std::size_t lane, Word a, Word b);
    void call(const Calls& calls) override;
};

/// Runs the function on one lane of the case, one instruction at a time and just as it is written.
void interpret(RandomCase& data, std::size_t lane, Recorder& recorder);

}  // namespace dfx::test
