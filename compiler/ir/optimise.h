#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "compiler/ir/function.h"

namespace dfx::ir {

/// How deep `If`, `Block` and `Loop` may nest in all, and `Loop` alone.
inline constexpr std::size_t max_nesting = 1000;
inline constexpr std::size_t max_loop_nesting = 32;

/// Rewrites a function in one pass as predicated SSA code, which many lanes can run in step with no mask stack:
///
/// - `Get` is a variable's value at the start. `Set` comes last, and only for Lane variables that changed.
/// - `If a` ... `End` may be skipped when no lane has `a`. Later code reads its values only through a `Select`
///   or under a narrower condition. There is no `Else`, `Block` or `Exit`.
/// - `Carry a` starts as `a`, and `Next a, b` makes the carry `a` equal to `b`. `Loop` ... `Repeat a` runs again while
///   any lane has `a`.
/// - A `Call` has one more `Argument` in front: the lanes for which it happens.
///
/// It folds constants and constant branches and shares equal values, but leaves unused values in. Every rewrite gives
/// the bits that the original would, except that adding a constant zero does nothing, so -0 stays -0. `x * 0` stays,
/// as it must pass on a NaN.
///
/// Gives nothing if the function nests too deeply or the result would have more than `limit` instructions.
[[nodiscard]] std::optional<std::vector<Instruction>> optimise(const Function& function, std::size_t limit);

}  // namespace dfx::ir
