#pragma once

#include "compiler/plan/flatten.h"
#include "compiler/plan/properties.h"

namespace dfx {

/// Upstream's warnings about an emitter's own text, which need no module to be looked up.
void lint(const MergedBody& body, const Properties& settings, Diagnostics& diagnostics);

}  // namespace dfx
