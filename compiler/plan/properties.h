#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "compiler/plan/types.h"

/// Keyed literals: settings, the options of handlers and stages, and renderer properties.
namespace dfx {

struct Property {
    std::string name;
    std::vector<double> numbers;       ///< a bool is 0 or 1; a choice is its place in the list
    std::vector<std::string> strings;  ///< texts, a choice's name or a parameter's name
    std::string text;                  ///< the value's canonical spelling

    [[nodiscard]] std::string entry_text() const;
};

struct Properties {
    std::vector<Property> all;  ///< in order of name

    [[nodiscard]] const Property* find(std::string_view name) const;
    [[nodiscard]] double number(std::string_view name, double otherwise) const;
    [[nodiscard]] bool flag(std::string_view name, bool otherwise = false) const {
        return number(name, otherwise ? 1 : 0) != 0;
    }
    [[nodiscard]] std::string_view string(std::string_view name) const;
    /// Every `name = value`, joined.
    [[nodiscard]] std::string text(std::string_view separator) const;

    /// Replaces any property of the same name.
    void set(Property property);
    void erase(std::string_view name);
};

struct PropertyRule {
    enum class Form : std::uint8_t {
        Flag,
        Integer,
        Count,    ///< an integer from 0
        Seconds,  ///< a number from 0
        Choice,
        Text,  ///< a string or a name
        Texts,
        Pair,
        Box,
        Any,  ///< any literal, or an array of them
    };

    std::string_view name;
    Form form;
    std::string_view choices;  ///< `A=OtherSpelling|B`
    /// For editors: what a setting does, and its value if it is left out.
    std::string_view description, initial;
};

[[nodiscard]] EnumType choices_of(const PropertyRule& rule);
/// What a value of that form is, such as "true or false".
[[nodiscard]] std::string_view to_string(PropertyRule::Form form);

[[nodiscard]] std::span<const PropertyRule> system_setting_rules();
[[nodiscard]] std::span<const PropertyRule> emitter_setting_rules();

/// Nothing, and a diagnostic with the given code, if the value does not follow the rule.
[[nodiscard]] std::optional<Property> read_property(const syntax::Value& value, const PropertyRule& rule, Code refused,
                                                    Diagnostics& diagnostics);

/// Matches in any case. Null if there is none.
[[nodiscard]] const PropertyRule* find_rule(std::span<const PropertyRule> rules, std::string_view name);
/// As `find_rule`, reporting an unknown key of `owner`.
[[nodiscard]] const PropertyRule* require_rule(std::span<const PropertyRule> rules, const syntax::Name& key,
                                               std::string_view owner, Code unknown, Diagnostics& diagnostics);

/// Later entries replace earlier ones, except that a file's first `ModulePaths` stands.
[[nodiscard]] Properties read_system_settings(std::span<const syntax::Entry* const> entries, Diagnostics& diagnostics);
[[nodiscard]] Properties read_emitter_settings(std::span<const syntax::Entry* const> entries, Diagnostics& diagnostics);

/// The choices of SimTarget and AllocationMode that the compiler itself acts on.
[[nodiscard]] inline bool targets_gpu(const Properties& settings) {
    return settings.string("SimTarget") == "GPU";
}
[[nodiscard]] inline bool is_capped(const Properties& settings) {
    return settings.string("AllocationMode") == "Fixed";
}

}  // namespace dfx
