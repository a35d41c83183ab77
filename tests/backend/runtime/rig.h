#pragma once

#include <bit>
#include <cmath>
#include <string>
#include <vector>

#include "backend/runtime/curve.h"
#include "backend/runtime/machine.h"
#include "compiler/ir/function.h"

namespace dfx::test {

using runtime::Word;

inline Word bits(float x) {
    return std::bit_cast<Word>(x);
}

inline float real(Word word) {
    return std::bit_cast<float>(word);
}

/// Writes an ir::Function by hand.
struct Assembler {
    ir::Function function{.names = {"lane", "uniform"}};

    ir::Value add(const ir::Instruction& instruction) {
        function.code.push_back(instruction);
        return static_cast<ir::Value>(function.code.size() - 1);
    }

    /// Lane and Uniform variables are component `index` of the names "lane" and "uniform".
    Word variable(ir::Storage storage, std::uint32_t index = 0) {
        function.variables.push_back({storage, storage == ir::Storage::Uniform ? 1U : 0U, index});
        if (storage == ir::Storage::Slot) function.slots = std::max(function.slots, index + 1);
        return static_cast<Word>(function.variables.size() - 1);
    }

    ir::Value constant(Word word) { return add({.op = ir::Op::Const, .imm = word}); }
    ir::Value get(Word variable) { return add({.op = ir::Op::Get, .imm = variable}); }
    void set(Word variable, ir::Value value) { add({.op = ir::Op::Set, .a = value, .imm = variable}); }
};

/// Runs encoded programs on plain arrays: component k of "lane" is `lanes[k]`, and of "uniform" is `uniforms[k]`.
struct Rig final : runtime::Bindings {
    std::vector<std::vector<Word>> lanes;
    std::vector<Word> uniforms;
    std::vector<Word> slots;
    runtime::Resources resources;
    runtime::Host* host = nullptr;
    runtime::Jobs* jobs = nullptr;

    /// False if a loop was endless.
    bool run(std::string_view program, runtime::Simd simd = runtime::best_simd());

    runtime::Place source(std::string_view name, std::uint32_t component) override;
    runtime::Place destination(std::string_view name, std::uint32_t component) override;
    std::optional<std::uint32_t> function(const asset::Import& import) override;
};

}  // namespace dfx::test
