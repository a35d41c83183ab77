#include "compiler/ir/values.h"

#include <bit>
#include <utility>

#include "compiler/ir/evaluate.h"

namespace dfx::ir {
namespace {

constexpr Word float_one = std::bit_cast<Word>(1.0F);
constexpr Word negative_zero = std::bit_cast<Word>(-0.0F);

bool commutes(Op op) {
    switch (op) {
        case Op::AddF:
        case Op::MulF:
        case Op::EqualF:
        case Op::AddI:
        case Op::MulI:
        case Op::MinI:
        case Op::MaxI:
        case Op::And:
        case Op::Or:
        case Op::Xor:
        case Op::EqualI: return true;
        default: return false;
    }
}

}  // namespace

Values::Values(std::size_t expected_size) : table_(std::bit_ceil(expected_size + 16)) {
    code_.reserve(expected_size + 16);
    append({.op = Op::Const, .imm = 0});
    append({.op = Op::Const, .imm = true_word});
}

Value Values::constant(Word word) {
    if (word == 0) return zero;
    if (word == true_word) return yes;
    return shared({.op = Op::Const, .imm = word}, 0);
}

Value Values::pure(Instruction instruction) {
    auto& [op, a, b, c, imm] = instruction;
    if (op == Op::Select) return select(a, b, c);
    if (is_constant(a) && is_constant(b) && is_foldable(op)) {
        return constant(compute(op, code_[a].imm, code_[b].imm, 0));
    }
    // One order for equal values, with a constant last.
    if (commutes(op) && !is_constant(b) && (is_constant(a) || a > b)) std::swap(a, b);
    const Value same = identity(instruction);
    return same != none ? same : shared(instruction, scopes_.back());
}

Value Values::identity(const Instruction& instruction) const {
    const auto& [op, a, b, c, imm] = instruction;
    const auto b_is = [&, b = b](Word word) { return is_constant(b) && code_[b].imm == word; };
    switch (op) {
        case Op::AddF:
        case Op::SubF: return b == zero || b_is(negative_zero) ? a : none;
        case Op::MulF:
        case Op::DivF: return b_is(float_one) ? a : none;
        case Op::NegF: return code_[a].op == Op::NegF ? code_[a].a : none;
        case Op::AddI:
        case Op::SubI:
        case Op::ShiftLeft:
        case Op::ShiftRightI:
        case Op::ShiftRightU: return b == zero ? a : none;
        case Op::MulI:
        case Op::DivI:
        case Op::DivU: return b == zero ? zero : b_is(1) ? a : none;
        case Op::And: return b == zero ? zero : b == yes || a == b ? a : none;
        case Op::Or: return b == yes ? yes : b == zero || a == b ? a : none;
        case Op::Xor: return b == zero ? a : code_[a].op == Op::Xor && code_[a].b == b ? code_[a].a : none;
        case Op::SampleCurve: return a == zero ? zero : none;
        default: return none;
    }
}

Value Values::select(Value condition, Value then, Value otherwise) {
    if (condition == yes || then == otherwise) return then;
    if (condition == zero) return otherwise;
    if (otherwise == zero || otherwise == condition) return both(condition, then);
    if (then == zero && otherwise == yes) return opposite(condition);

    // Nested branches that leave a variable alone need one choice between them.
    if (const Instruction inner = code_[then]; inner.op == Op::Select && inner.c == otherwise) {
        return shared({Op::Select, both(condition, inner.a), inner.b, otherwise}, scopes_.back());
    }
    if (code_[condition].op == Op::Xor && code_[condition].b == yes) {
        condition = code_[condition].a;
        std::swap(then, otherwise);
    }
    if (code_[then].op == Op::Select && code_[then].a == condition) then = code_[then].b;
    if (code_[otherwise].op == Op::Select && code_[otherwise].a == condition) otherwise = code_[otherwise].c;
    return then == otherwise ? then : shared({Op::Select, condition, then, otherwise}, scopes_.back());
}

void Values::open_scope() {
    scopes_.push_back(static_cast<Scope>(is_open_.size()));
    is_open_.push_back(1);
}

void Values::close_scope() {
    is_open_[scopes_.back()] = 0;
    scopes_.pop_back();
}

Values::Entry& Values::entry_for(const Instruction& instruction) {
    const auto& [op, a, b, c, imm] = instruction;
    const std::uint64_t hash = (std::uint64_t{b} << 32 | a) * 0x9E37'79B9'7F4A'7C15 +
                               (std::uint64_t{c << 8 | static_cast<Word>(op)} << 32 | imm) * 0xD6E8'FEB8'6659'FD93;
    const std::size_t mask = table_.size() - 1;
    for (std::size_t i = hash >> std::countl_zero(std::uint64_t{mask});; i = (i + 1) & mask) {
        Entry& entry = table_[i];
        if (entry.value == none) return entry;
        const Instruction& known = code_[entry.value];
        if (known.a == a && known.b == b && known.imm == imm && known.op == op && known.c == c) return entry;
    }
}

Value Values::shared(const Instruction& instruction, Scope scope) {
    if (entries_ * 2 >= table_.size()) {
        for (const Entry& entry : std::exchange(table_, std::vector<Entry>(table_.size() * 4))) {
            if (entry.value != none) entry_for(code_[entry.value]) = entry;
        }
    }
    Entry& entry = entry_for(instruction);
    if (entry.value == none) {
        ++entries_;
    } else if (is_open_[entry.scope] != 0) {
        return entry.value;
    }
    entry = {append(instruction), scope};
    return entry.value;
}

}  // namespace dfx::ir
