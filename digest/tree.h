#pragma once

#include <string>
#include <vector>

#include "compiler/plan/plan.h"

namespace dfx::digest {

enum class NodeKind : std::uint8_t {
    System,
    Emitter,
    Settings,
    Parameters,
    Defaults,
    Renderers,
    Heading,
    Stack,
    Statement
};

/// An argument of a call, the value of an assignment, or an entry of a section.
struct Argument {
    std::uint32_t name, structure, values;
};

/// The hash tree of a part of a plan. Two stacks with the same `structure` have the same program.
struct Node {
    NodeKind kind{};
    std::string name;
    Hash structure;  ///< of what decides code
    Hash values;     ///< of what is only data
    std::vector<Node> children;
    std::vector<Argument> arguments;
};

/// The Stack children are in the order of the part's stacks.
[[nodiscard]] Node hash_tree(const plan::System& system);
[[nodiscard]] Node hash_tree(const plan::Emitter& emitter);

/// One node a line, indented, with the start of each hash.
[[nodiscard]] std::string to_text(const Node& node, int depth = 0);

}  // namespace dfx::digest
