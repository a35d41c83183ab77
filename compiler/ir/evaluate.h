#pragma once

#include "compiler/ir/function.h"

namespace dfx::ir {

/// Whether the operation is pure and every correct implementation gives the same bits, so that `compute` may fold it.
[[nodiscard]] bool is_foldable(Op op);

/// The result of a pure operation (AddF to UnitFloat) on plain words. Arithmetic gives one NaN on every processor.
/// For an operation that is not foldable this is the C library's result, which the VM's only comes close to.
[[nodiscard]] Word compute(Op op, Word a, Word b, Word c);

}  // namespace dfx::ir
