#pragma once

#include <cstddef>
#include <vector>

#include "compiler/ir/function.h"

namespace dfx::ir {

/// Builds SSA code, handing back an earlier value instead of a new one wherever that means the same.
class Values {
public:
    static constexpr Value zero = 0;  ///< also false
    static constexpr Value yes = 1;   ///< `true_word`

    explicit Values(std::size_t expected_size);

    [[nodiscard]] const Instruction& operator[](Value value) const { return code_[value]; }
    [[nodiscard]] std::size_t size() const { return code_.size(); }
    [[nodiscard]] bool is_constant(Value value) const { return code_[value].op == Op::Const; }

    /// Appends an instruction as it is.
    Value append(const Instruction& instruction) {
        // Member by member: a wider copy of what the caller has only just stored would stall the processor.
        Instruction& added = code_.emplace_back();
        added.op = instruction.op;
        added.a = instruction.a;
        added.b = instruction.b;
        added.c = instruction.c;
        added.imm = instruction.imm;
        return static_cast<Value>(code_.size() - 1);
    }

    Value constant(Word word);
    /// A pure operation, whose unused operands must be `zero`.
    Value pure(Instruction instruction);
    Value select(Value condition, Value then, Value otherwise);
    Value both(Value a, Value b) { return pure({Op::And, a, b}); }
    Value opposite(Value condition) { return pure({Op::Xor, condition, yes}); }

    /// What is computed in a scope is not handed back once that has closed, since it may have been skipped.
    void open_scope();
    void close_scope();

    [[nodiscard]] std::vector<Instruction> finish() && { return std::move(code_); }

private:
    using Scope = std::uint32_t;
    static constexpr Value none = ~Value{0};

    struct Entry {
        Value value = none;
        Scope scope = 0;
    };

    [[nodiscard]] Value identity(const Instruction& instruction) const;
    [[nodiscard]] Entry& entry_for(const Instruction& instruction);
    Value shared(const Instruction& instruction, Scope scope);

    std::vector<Instruction> code_;
    std::vector<Entry> table_;  ///< open addressing, at most half full
    std::size_t entries_ = 0;
    std::vector<Scope> scopes_{0};
    std::vector<std::uint8_t> is_open_{1};
};

}  // namespace dfx::ir
