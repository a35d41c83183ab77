#pragma once

#include "compiler/plan/hlsl/arithmetic.h"
#include "compiler/source/names.h"

namespace dfx::hlsl {

/// A function of HLSL that depends on nothing but its arguments.
struct Intrinsic;
[[nodiscard]] const Intrinsic* find_intrinsic(std::string_view name);
[[nodiscard]] std::size_t argument_count(const Intrinsic& intrinsic);
Operand call_intrinsic(const Intrinsic& intrinsic, Arithmetic& arithmetic, std::span<Operand> arguments,
                       const Span& where);
void suggest_intrinsic(NearMiss& near);
[[nodiscard]] std::vector<std::string_view> intrinsic_names();

}  // namespace dfx::hlsl
