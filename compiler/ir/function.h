#pragma once

#include <cstdint>
#include <string>
#include <vector>

/// The target-neutral IR: scalar instructions on 32-bit words, mutable variables and structured control flow.
/// It describes what happens to one lane: one particle, or one instance in a system or emitter stack.
namespace dfx::ir {

/// A float's bits, an integer, an interface handle (0 is none), or a bool, which is 0 or `true_word`.
using Word = std::uint32_t;
inline constexpr Word true_word = ~Word{0};

/// The index of the instruction that computed a value. A value may be used until the `If` arm, `Block` or `Loop`
/// that holds its instruction ends; only variables carry data further.
using Value = std::uint32_t;

/// Every operation is defined for all inputs. Operands are `a`, `b` and `c`, in that order.
enum class Op : std::uint8_t {
    Const,  ///< the word `imm`
    Get,    ///< variable `imm`
    Set,    ///< variable `imm` = a

    AddF,
    SubF,
    MulF,
    DivF,
    MinF,  ///< a < b ? a : b
    MaxF,  ///< a > b ? a : b
    NegF,
    AbsF,
    Sqrt,
    Floor,
    Ceil,
    Round,  ///< to nearest, ties to even
    Trunc,
    Sin,
    Cos,
    Exp2,
    Log2,
    Pow,    ///< as in C: a negative base is allowed with a whole exponent
    Atan2,  ///< the angle of the point (b, a)
    LessF,
    LessEqualF,
    EqualF,

    AddI,  ///< integer arithmetic wraps
    SubI,
    MulI,
    DivI,  ///< toward zero; 0 when b is 0
    DivU,  ///< 0 when b is 0
    MinI,
    MaxI,
    And,
    Or,
    Xor,
    ShiftLeft,  ///< shifts use the low five bits of b
    ShiftRightI,
    ShiftRightU,
    LessI,
    EqualI,

    IntToFloat,
    FloatToInt,   ///< toward zero, saturating; NaN gives 0
    Select,       ///< a ? b : c, where a is a bool
    Hash,         ///< a well-mixed word from two words: the source of all randomness
    UnitFloat,    ///< the top 24 bits of a as a float in [0, 1)
    SampleCurve,  ///< channel `imm` of the curve with handle a, at time b; 0 if there is no such curve

    Argument,  ///< passes a to the next `Call`; a call's arguments stand directly before it
    Call,      ///< the runtime function `imports[imm]`; it may have side effects
    Result,    ///< result `imm` of the `Call` a

    If,  ///< runs up to its `Else` or `End` when a is true
    Else,
    Block,  ///< runs once
    Loop,   ///< repeats until an `Exit` leaves it
    End,
    Exit,  ///< continues after the `End` of an enclosing `Block` or `Loop`: the innermost if `imm` is 0, and so on

    // Only `optimise` makes these.
    Carry,
    Next,
    Repeat,
};

/// How many of `a`, `b` and `c` the operation reads.
[[nodiscard]] constexpr int operand_count(Op op) {
    switch (op) {
        case Op::Const:
        case Op::Get:
        case Op::Call:
        case Op::Else:
        case Op::Block:
        case Op::Loop:
        case Op::End:
        case Op::Exit: return 0;
        case Op::Set:
        case Op::NegF:
        case Op::AbsF:
        case Op::Sqrt:
        case Op::Floor:
        case Op::Ceil:
        case Op::Round:
        case Op::Trunc:
        case Op::Sin:
        case Op::Cos:
        case Op::Exp2:
        case Op::Log2:
        case Op::IntToFloat:
        case Op::FloatToInt:
        case Op::UnitFloat:
        case Op::Argument:
        case Op::Result:
        case Op::Carry:
        case Op::Repeat:
        case Op::If: return 1;
        case Op::Select: return 3;
        default: return 2;
    }
}

struct Instruction {
    Op op{};
    Value a = 0, b = 0, c = 0;
    Word imm = 0;
};

enum class Storage : std::uint8_t {
    Local,    ///< starts at zero and is gone after the run
    Slot,     ///< word `index` of the stack's value table; read-only and the same for all lanes
    Uniform,  ///< component `index` of `names[name]`; read-only and the same for all lanes
    Lane,     ///< component `index` of `names[name]`; each lane has its own, and what is written there lasts
};

/// One word of storage. No two variables of a function denote the same word.
struct Variable {
    Storage storage = Storage::Local;
    std::uint32_t name = 0;
    std::uint32_t index = 0;
};

/// A function that the runtime provides, such as "Emitter.RequestBirths" or "NeighborGrid3D.AddParticle".
struct Import {
    std::string name;
    std::string attribute;        ///< the template argument, as in `<Attribute="Velocity">`; often empty
    std::uint32_t arguments = 0;  ///< in words; an interface's handle is the first
    std::uint32_t results = 0;

    bool operator==(const Import&) const = default;
};

/// A whole stack with every module inlined.
struct Function {
    std::vector<Instruction> code;
    std::vector<Variable> variables;
    std::vector<std::string> names;  ///< such as "Particles.Position" or "Engine.DeltaTime"
    std::vector<Import> imports;
    std::uint32_t slots = 0;  ///< the length of the value table
};

}  // namespace dfx::ir
