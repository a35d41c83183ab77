#pragma once

#include <functional>
#include <string>

#include "compiler/syntax/hlsl_tree.h"

namespace dfx::hlsl {

/// Gives the text of a name, a literal or a hole.
using LeafText = std::function<std::string(const Expression& leaf)>;

/// Canonical text on one line, which parses back to the same tree.
[[nodiscard]] std::string print(const Program& program, const LeafText& leaf);

}  // namespace dfx::hlsl
