#pragma once

#include "compiler/plan/flatten.h"
#include "compiler/plan/part_context.h"

namespace dfx {

/// Plans a merged emitter. `from` is its `from` keyword, if it has one.
[[nodiscard]] plan::Emitter plan_emitter(const MergedBody& body, Properties settings, const Span& name,
                                         const Span* from, PartContext& context);

}  // namespace dfx
