#include "compiler/ir/evaluate.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

namespace dfx::ir {
namespace {

constexpr Word sign_bit = 0x8000'0000;
constexpr Word quiet_nan = 0x7FC0'0000;

Word word_of(float x) {
    return std::isnan(x) ? quiet_nan : std::bit_cast<Word>(x);
}

Word word_of(bool x) {
    return x ? true_word : 0;
}

std::int32_t saturated(float x) {
    if (std::isnan(x)) return 0;
    using Limits = std::numeric_limits<std::int32_t>;
    return static_cast<std::int32_t>(std::clamp<double>(x, Limits::min(), Limits::max()));
}

Word hash(Word a, Word b) {
    Word x = (a + 1) * 0x9E37'79B9 + b;
    x = (x ^ (x >> 16)) * 0x21F0'AAAD;
    x = (x ^ (x >> 15)) * 0x735A'2D97;
    return x ^ (x >> 15);
}

}  // namespace

bool is_foldable(Op op) {
    return op >= Op::AddF && op <= Op::UnitFloat && (op < Op::Sin || op > Op::Atan2);
}

Word compute(Op op, Word a, Word b, Word c) {
    const auto x = std::bit_cast<float>(a);
    const auto y = std::bit_cast<float>(b);
    const auto i = static_cast<std::int32_t>(a);
    const auto j = static_cast<std::int32_t>(b);
    switch (op) {
        case Op::AddF: return word_of(x + y);
        case Op::SubF: return word_of(x - y);
        case Op::MulF: return word_of(x * y);
        case Op::DivF: return word_of(x / y);
        case Op::MinF: return x < y ? a : b;
        case Op::MaxF: return x > y ? a : b;
        case Op::NegF: return a ^ sign_bit;
        case Op::AbsF: return a & ~sign_bit;
        case Op::Sqrt: return word_of(std::sqrt(x));
        case Op::Floor: return word_of(std::floor(x));
        case Op::Ceil: return word_of(std::ceil(x));
        case Op::Round: return word_of(std::nearbyint(x));
        case Op::Trunc: return word_of(std::trunc(x));
        case Op::Sin: return word_of(std::sin(x));
        case Op::Cos: return word_of(std::cos(x));
        case Op::Exp2: return word_of(std::exp2(x));
        case Op::Log2: return word_of(std::log2(x));
        case Op::Pow: return word_of(std::pow(x, y));
        case Op::Atan2: return word_of(std::atan2(x, y));
        case Op::LessF: return word_of(x < y);
        case Op::LessEqualF: return word_of(x <= y);
        case Op::EqualF: return word_of(x == y);
        case Op::AddI: return a + b;
        case Op::SubI: return a - b;
        case Op::MulI: return a * b;
        case Op::DivI: return j == 0 ? 0 : static_cast<Word>(std::int64_t{i} / j);
        case Op::DivU: return b == 0 ? 0 : a / b;
        case Op::MinI: return i < j ? a : b;
        case Op::MaxI: return i > j ? a : b;
        case Op::And: return a & b;
        case Op::Or: return a | b;
        case Op::Xor: return a ^ b;
        case Op::ShiftLeft: return a << (b & 31);
        case Op::ShiftRightI: return static_cast<Word>(i >> (b & 31));
        case Op::ShiftRightU: return a >> (b & 31);
        case Op::LessI: return word_of(i < j);
        case Op::EqualI: return word_of(a == b);
        case Op::IntToFloat: return word_of(static_cast<float>(i));
        case Op::FloatToInt: return static_cast<Word>(saturated(x));
        case Op::Select: return (a & b) | (~a & c);
        case Op::Hash: return hash(a, b);
        case Op::UnitFloat: return word_of(static_cast<float>(a >> 8) * 0x1p-24F);
        default: return 0;
    }
}

}  // namespace dfx::ir
