#include "compiler/plan/hlsl/code_builder.h"

#include <bit>

#include "compiler/ir/evaluate.h"

namespace dfx::hlsl {

using ir::Op;
using ir::Value;

Value CodeBuilder::append(const ir::Instruction& instruction) {
    ++appended_;
    code_.push_back(instruction);
    return static_cast<Value>(code_.size() - 1);
}

Value CodeBuilder::real(float number) {
    return constant(std::bit_cast<ir::Word>(number));
}

std::optional<ir::Word> CodeBuilder::constant_of(Value value) const {
    return code_[value].op == Op::Const ? std::optional(code_[value].imm) : std::nullopt;
}

Value CodeBuilder::apply(Op op, Value a, Value b, Value c) {
    const std::optional<ir::Word> first = constant_of(a);
    if (first && op == Op::Select) return *first != 0 ? b : c;
    if (first && ir::is_foldable(op)) {
        const std::optional<ir::Word> second = ir::operand_count(op) == 2 ? constant_of(b) : ir::Word{0};
        if (second) return constant(ir::compute(op, *first, *second, 0));
    }
    return append({op, a, b, c});
}

std::uint32_t CodeBuilder::allocate(std::uint32_t count) {
    memory_.resize(memory_.size() + count);
    return variable_count() - count;
}

void CodeBuilder::remember(std::uint32_t variable, Value value) {
    memory_[variable] = {value, epoch_};
    if (!regions_.empty()) changes_.push_back(variable);
}

Value CodeBuilder::get(std::uint32_t variable) {
    if (!is_remembered(variable)) remember(variable, append({.op = Op::Get, .imm = variable}));
    return memory_[variable].value;
}

void CodeBuilder::set(std::uint32_t variable, Value value) {
    append({.op = Op::Set, .a = value, .imm = variable});
    remember(variable, value);
}

void CodeBuilder::open(Op op) {
    regions_.push_back({op, changes_.size(), code_.size()});
}

void CodeBuilder::forget_since(std::size_t first_change) {
    for (; changes_.size() > first_change; changes_.pop_back()) memory_[changes_.back()].epoch = 0;
    reachable_ = true;
}

void CodeBuilder::begin_if(Value condition) {
    append({Op::If, condition});
    open(Op::If);
}

void CodeBuilder::begin_else() {
    forget_since(regions_.back().first_change);
    append({Op::Else});
}

std::uint32_t CodeBuilder::begin_block() {
    append({Op::Block});
    open(Op::Block);
    return labels_++;
}

std::uint32_t CodeBuilder::begin_loop() {
    ++epoch_;  // any variable may have changed by the second time round
    ++loops_;
    append({Op::Loop});
    open(Op::Loop);
    return labels_++;
}

void CodeBuilder::end() {
    const Region region = regions_.back();
    regions_.pop_back();
    forget_since(region.first_change);
    labels_ -= region.op == Op::If ? 0 : 1;
    loops_ -= region.op == Op::Loop ? 1 : 0;
    append({Op::End});
}

void CodeBuilder::exit(std::uint32_t label) {
    append({.op = Op::Exit, .imm = labels_ - 1 - label});
    reachable_ = false;
}

void CodeBuilder::begin_discarded() {
    ++discarded_;
    open(Op::If);
}

void CodeBuilder::end_discarded() {
    --discarded_;
    forget_since(regions_.back().first_change);
    code_.resize(regions_.back().first_instruction);
    regions_.pop_back();
}

}  // namespace dfx::hlsl
