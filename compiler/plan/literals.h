#pragma once

#include <array>
#include <optional>
#include <string>

#include "compiler/ir/function.h"
#include "compiler/plan/types.h"

/// Literals: from syntax to words, and from words to the one spelling that an asset stores.
namespace dfx {

/// The form in which a value is written.
using Written = syntax::Value::Kind;

/// The first `Type::width()` are meaningful. Wider types have no literals.
using Words = std::array<ir::Word, 4>;

/// Nothing if the number is too large for a float.
[[nodiscard]] std::optional<ir::Word> float_word(double number);

/// The number that `7`, `-0.5` or `int(7.9)` stands for, and whether it is an integer literal.
struct Number {
    double value;
    bool is_integer;
};
[[nodiscard]] std::optional<Number> number_of(const syntax::Value& value);

/// A number, a bool, a vector of numbers, or a name with no namespace, which can only be an enum entry.
[[nodiscard]] bool is_literal(const syntax::Value& value);

/// The type that a literal gives to a new parameter called `target`.
[[nodiscard]] Type literal_type(const syntax::Value& value, std::string_view target);

/// Converts a literal, or reports why `receiver` cannot take it.
[[nodiscard]] std::optional<Words> literal_words(const syntax::Value& value, const Type& type,
                                                 std::string_view receiver, Diagnostics& diagnostics);

[[nodiscard]] std::string literal_text(const Words& words, const Type& type);
/// Back-quoted if it has to be.
[[nodiscard]] std::string name_text(std::string_view name);
/// A name with `separator`s, each of whose parts is back-quoted if it has to be.
[[nodiscard]] std::string path_text(std::string_view path, char separator = '.');
[[nodiscard]] std::string string_text(std::string_view text);

}  // namespace dfx
