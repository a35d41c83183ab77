#pragma once

#include <string>
#include <string_view>

#include "compiler/syntax/tree.h"

/// The parts of a parameter's name that depend on where it is used.
namespace dfx {

/// "Particles", "Emitter" or "System": what `StackContext` stands for.
[[nodiscard]] std::string_view stack_context(StackKind stack);
/// The name with any `StackContext` replaced.
[[nodiscard]] std::string in_stack(std::string_view name, StackKind stack);
/// The name with any `.Module.` replaced by the node name of a call.
[[nodiscard]] std::string in_node(std::string_view name, std::string_view node);

}  // namespace dfx
