// The meaning of each pure instruction, for any vector type. Highway's types give the VM's kernels, and the symbols of
// backend/gpu give shader code. Highway includes this file once for each instruction set.
#if defined(DFX_RUNTIME_OPERATIONS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef DFX_RUNTIME_OPERATIONS_INL_H
#undef DFX_RUNTIME_OPERATIONS_INL_H
#else
#define DFX_RUNTIME_OPERATIONS_INL_H
#endif

#include "backend/asset/program.h"
#include "backend/runtime/curve.h"
#include "backend/runtime/math-inl.h"

HWY_BEFORE_NAMESPACE();
namespace dfx::runtime::HWY_NAMESPACE {

// Besides what math-inl.h asks for, a vector type needs these two.

/// All bits set where the mask is, with the type of the first argument.
template <class V, class Mask>
HWY_INLINE V to_bool(V /*type*/, Mask mask) {
    return hn::VecFromMask(hn::DFromV<V>(), hn::RebindMask(hn::DFromV<V>(), mask));
}

/// Of words taken as that kind of integer, where no divisor is 0 and no result overflows. No instruction set has it.
template <class Integer, class V>
HWY_INLINE V quotient(V a, V b) {
    const hn::DFromV<V> d;
    std::array<Word, vector_lanes> top;
    std::array<Word, vector_lanes> bottom;
    hn::StoreU(a, d, top.data());
    hn::StoreU(b, d, bottom.data());
    for (std::size_t i = 0; i < hn::Lanes(d); ++i)
        top[i] = static_cast<Word>(static_cast<Integer>(top[i]) / static_cast<Integer>(bottom[i]));
    return hn::LoadU(d, top.data());
}

/// 0 when b is, and the least integer over -1 wraps.
template <class Integer, class V>
HWY_INLINE V divide(V a, V b) {
    const auto is_zero = b == like(b, 0);
    V divisor = IfThenElse(is_zero, like(b, 1), b);
    if constexpr (std::is_signed_v<Integer>)
        divisor = IfThenElse(And(a == like(a, 0x8000'0000), b == like(b, true_word)), like(b, 1), divisor);
    return IfThenElse(is_zero, b, quotient<Integer>(a, divisor));
}

template <class V>
HWY_INLINE V hash(V a, V b) {
    V x = (a + like(a, 1)) * like(a, 0x9E37'79B9) + b;
    x = Xor(x, ShiftRight<16>(x)) * like(a, 0x21F0'AAAD);
    x = Xor(x, ShiftRight<15>(x)) * like(a, 0x735A'2D97);
    return Xor(x, ShiftRight<15>(x));
}

/// Takes words, and yields whichever lane type suits the operation.
template <asset::Opcode op, class V>
HWY_INLINE auto apply(V a, [[maybe_unused]] V b, [[maybe_unused]] V c) {
    using Op = asset::Opcode;
    [[maybe_unused]] const auto x = as<float>(a);
    [[maybe_unused]] const auto y = as<float>(b);
    [[maybe_unused]] const auto i = as<std::int32_t>(a);
    [[maybe_unused]] const auto j = as<std::int32_t>(b);
    [[maybe_unused]] const V shift = And(b, like(b, 31));
    if constexpr (op == Op::AddF) return x + y;
    if constexpr (op == Op::SubF) return x - y;
    if constexpr (op == Op::MulF) return x * y;
    if constexpr (op == Op::DivF) return x / y;
    if constexpr (op == Op::MinF) return lesser(x, y);
    if constexpr (op == Op::MaxF) return greater(x, y);
    if constexpr (op == Op::NegF) return Xor(a, like(a, 0x8000'0000));
    if constexpr (op == Op::AbsF) return And(a, like(a, 0x7FFF'FFFF));
    if constexpr (op == Op::Sqrt) return Sqrt(x);
    if constexpr (op == Op::Floor) return floor(x);
    if constexpr (op == Op::Ceil) return Neg(floor(Neg(x)));
    if constexpr (op == Op::Round) return round_to_even(x);
    if constexpr (op == Op::Trunc) return Or(Floor(Abs(x)), sign_bit(x));
    if constexpr (op == Op::Sin) return shifted_sine(x, 0);
    if constexpr (op == Op::Cos) return shifted_sine(x, 1);
    if constexpr (op == Op::Exp2) return exp2(x);
    if constexpr (op == Op::Log2) return log2(x);
    if constexpr (op == Op::Pow) return pow(x, y);
    if constexpr (op == Op::Atan2) return atan2(x, y);
    if constexpr (op == Op::LessF) return to_bool(a, x < y);
    if constexpr (op == Op::LessEqualF) return to_bool(a, x <= y);
    if constexpr (op == Op::EqualF) return to_bool(a, x == y);
    if constexpr (op == Op::AddI) return a + b;
    if constexpr (op == Op::SubI) return a - b;
    if constexpr (op == Op::MulI) return a * b;
    if constexpr (op == Op::DivI) return divide<std::int32_t>(a, b);
    if constexpr (op == Op::DivU) return divide<std::uint32_t>(a, b);
    if constexpr (op == Op::MinI) return Min(i, j);
    if constexpr (op == Op::MaxI) return Max(i, j);
    if constexpr (op == Op::And) return And(a, b);
    if constexpr (op == Op::Or) return Or(a, b);
    if constexpr (op == Op::Xor) return Xor(a, b);
    if constexpr (op == Op::ShiftLeft) return a << shift;
    if constexpr (op == Op::ShiftRightI) return i >> as<std::int32_t>(shift);
    if constexpr (op == Op::ShiftRightU) return a >> shift;
    if constexpr (op == Op::LessI) return to_bool(a, i < j);
    if constexpr (op == Op::EqualI) return to_bool(a, a == b);
    if constexpr (op == Op::IntToFloat) return convert<float>(i);
    if constexpr (op == Op::FloatToInt) return to_int(x);
    if constexpr (op == Op::Select) return Or(And(a, b), AndNot(a, c));
    if constexpr (op == Op::Hash) return hash(a, b);
    if constexpr (op == Op::UnitFloat) return convert<float>(as<std::int32_t>(ShiftRight<8>(a))) * like(x, 0x1p-24);
}

/// `SampleCurve`, once the time's segment is found. `rows` gives each CurveChannel::Row of it.
template <class F, class Rows>
HWY_INLINE F sample_segment(F time, const Rows& rows) {
    using Row = CurveChannel::Row;
    // An infinite time beyond the keys, or none at all, makes a NaN here, and the end value has to hold.
    const F u = greater((time - rows[Row::Start]) * rows[Row::InverseLength], like(time, 0));
    return ((rows[Row::C3] * u + rows[Row::C2]) * u + rows[Row::C1]) * u + rows[Row::C0];
}

}  // namespace dfx::runtime::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
