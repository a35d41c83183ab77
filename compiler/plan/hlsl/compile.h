#pragma once

#include <optional>
#include <span>

#include "compiler/plan/routine.h"
#include "compiler/syntax/hlsl_tree.h"

namespace dfx::hlsl {

enum class Role : std::uint8_t { Module, DynamicInput, Expression };

struct Input {
    std::string_view name;  ///< empty for an expression's literals and holes
    Type type;
    std::optional<ir::Word> constant;  ///< a switch's value
};

/// A piece of HLSL and all that its meaning depends on.
struct Request {
    Role role{};
    const Program& program;
    Span span;
    std::span<const Program* const> libraries;
    std::span<const EnumType* const> enums;
    /// In a Value, a literal whose `ordinal` is n reads input n - 1.
    std::span<const Input> inputs;
    Type result;  ///< unknown if it is to be inferred
    StackKind stack{};
    /// Null when a module is checked with no caller: any parameter may then exist, and every branch is checked.
    const Environment* environment = nullptr;
    bool portable = false;
};

/// Type-checks the HLSL and lowers it. Problems are in the routine's diagnostics.
[[nodiscard]] Routine compile(const Request& request);

/// The word of a Number or Bool; nothing if it is out of range.
[[nodiscard]] std::optional<ir::Word> word_of(const Expression& literal);

/// Whether a call of this name is a function or constructor of HLSL.
[[nodiscard]] bool is_function(std::string_view name);

}  // namespace dfx::hlsl
