#pragma once

#include "backend/runtime/effect.h"
#include "backend/runtime/stack_bindings.h"

namespace dfx::runtime {

/// Reads all of a stage but its routines. An option may be a number or one of `names`.
void read_stage_options(Stage& stage, stored::Properties options, const Names& names);

}  // namespace dfx::runtime
