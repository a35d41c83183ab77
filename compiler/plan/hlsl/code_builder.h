#pragma once

#include <optional>
#include <vector>

#include "compiler/ir/function.h"

namespace dfx::hlsl {

/// Appends IR. It folds constants and remembers what variables hold within straight-line code, which is what lets the
/// type checker see that a condition on a switch is already decided.
class CodeBuilder {
public:
    ir::Value constant(ir::Word word) { return append({.op = ir::Op::Const, .imm = word}); }
    ir::Value real(float number);
    /// A pure operation.
    ir::Value apply(ir::Op op, ir::Value a, ir::Value b = 0, ir::Value c = 0);
    ir::Value negation(ir::Value truth) { return apply(ir::Op::Xor, truth, constant(ir::true_word)); }
    ir::Value append(const ir::Instruction& instruction);
    [[nodiscard]] std::optional<ir::Word> constant_of(ir::Value value) const;

    /// Returns the first of `count` new variables.
    std::uint32_t allocate(std::uint32_t count);
    [[nodiscard]] bool is_remembered(std::uint32_t variable) const { return memory_[variable].epoch == epoch_; }
    ir::Value get(std::uint32_t variable);
    void set(std::uint32_t variable, ir::Value value);

    void begin_if(ir::Value condition);
    void begin_else();
    /// Both return the label by which `exit` leaves them.
    std::uint32_t begin_block();
    std::uint32_t begin_loop();
    void end();
    void exit(std::uint32_t label);
    /// Code between these is for its type only, and is dropped.
    void begin_discarded();
    void end_discarded();

    [[nodiscard]] bool is_reachable() const { return reachable_; }
    [[nodiscard]] bool is_discarded() const { return discarded_ > 0; }
    [[nodiscard]] bool is_in_loop() const { return loops_ > 0; }
    /// Counts discarded instructions too, as it measures the work done.
    [[nodiscard]] std::size_t appended() const { return appended_; }
    [[nodiscard]] std::uint32_t variable_count() const { return static_cast<std::uint32_t>(memory_.size()); }
    [[nodiscard]] std::vector<ir::Instruction> take() { return std::move(code_); }

private:
    struct Memory {
        ir::Value value = 0;
        std::uint32_t epoch = 0;
    };
    struct Region {
        ir::Op op;
        std::size_t first_change, first_instruction;
    };

    void open(ir::Op op);
    void forget_since(std::size_t first_change);
    void remember(std::uint32_t variable, ir::Value value);

    std::vector<ir::Instruction> code_;
    std::vector<Memory> memory_;
    std::vector<std::uint32_t> changes_;
    std::vector<Region> regions_;
    std::uint32_t epoch_ = 1, labels_ = 0, loops_ = 0, discarded_ = 0;
    std::size_t appended_ = 0;
    bool reachable_ = true;
};

}  // namespace dfx::hlsl
