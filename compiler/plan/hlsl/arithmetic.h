#pragma once

#include <span>
#include <vector>

#include "compiler/plan/hlsl/code_builder.h"
#include "compiler/plan/hlsl/shape.h"
#include "compiler/syntax/hlsl_parser.h"

namespace dfx::hlsl {

/// HLSL's conversions and operators, reduced to scalar IR. An operand that is already an error gives an error and
/// no new diagnostic.
class Arithmetic {
public:
    Arithmetic(CodeBuilder& code, const Errors& errors) : code_(code), errors_(errors) {}

    [[nodiscard]] CodeBuilder& code() const { return code_; }
    Operand fail(const Span& where, std::string message, std::string hint = {}) const;

    /// Spreads a scalar, drops the tail of a longer vector, and converts each component.
    Operand convert(const Operand& value, const Shape& to, const Span& where);
    /// Converts all operands to the shape that they share, whose scalar is at least `least`.
    [[nodiscard]] bool unify(std::span<Operand> operands, Scalar least, const Span& where);
    /// A constructor: the components of the arguments, end to end.
    Operand construct(const Shape& to, std::span<const Operand> arguments, const Span& where);

    Operand unary(Symbol op, Operand value, const Span& where);
    Operand binary(Symbol op, const Operand& left, const Operand& right, const Span& where);
    Operand choose(const Operand& condition, const Operand& if_true, const Operand& if_false, const Span& where);

    Operand scalar(Scalar kind, ir::Value value) const { return {{kind}, {value}}; }
    Operand zero(const Shape& shape);
    ir::Value less(Scalar kind, ir::Value a, ir::Value b);

    /// The inputs whose integer literal was only ever wanted as a float.
    [[nodiscard]] const std::vector<std::uint32_t>& floated_slots() const { return floated_slots_; }

private:
    ir::Value convert_scalar(ir::Value value, Scalar from, Scalar to);
    ir::Value apply(Symbol op, Scalar kind, ir::Value a, ir::Value b);

    CodeBuilder& code_;
    const Errors& errors_;
    std::vector<std::uint32_t> floated_slots_;
};

}  // namespace dfx::hlsl
