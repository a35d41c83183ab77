#pragma once

#include <span>

#include "compiler/syntax/hlsl_tree.h"

namespace dfx::hlsl {

/// Where an error in HLSL goes: its code depends on whether the text is a module's body or a value in a stack.
struct Errors {
    Diagnostics& diagnostics;
    Code code;

    void add(const Span& where, std::string message, std::string hint = {}) const {
        diagnostics.add(code, where, std::move(message), std::move(hint));
    }
};

/// Preprocesses and parses statements. The last may be an expression with no semicolon.
[[nodiscard]] Program parse(const Span& text, bool gpu, const Errors& errors);

/// Parses tokens that end with an End token as one expression.
[[nodiscard]] std::optional<Expression> parse_expression(std::span<const syntax::Token> tokens, syntax::TextPool& pool,
                                                         const Errors& errors);

/// How tightly a binary operator binds, from 1 to 10; 0 for any other symbol.
[[nodiscard]] int precedence(Symbol op);

/// The tokens that are left after `#if` and `#define`, and an End token. Sets `program.tests_gpu`.
[[nodiscard]] std::vector<syntax::Token> preprocess(const Span& text, bool gpu, Program& program, const Errors& errors);

}  // namespace dfx::hlsl
