#pragma once

#include <map>

#include "cli/lsp/sketch.h"
#include "compiler/plan/module.h"
#include "compiler/plan/properties.h"
#include "compiler/plan/surroundings.h"

namespace dfx::lsp {

/// Something that a name in a value or in HLSL can mean.
struct Declaration {
    enum class Sort : std::uint8_t { Parameter, Input, Variable, Function, Enum, Entry };

    Sort sort{};
    std::string name;
    std::string type;  ///< of an entry, its enum
    Span where;        ///< with no file if it is built in
    std::string initial;
    std::string_view description;
    const Word* word = nullptr;

    /// As a source would declare it.
    [[nodiscard]] std::string text() const;
};

/// A call's module, with the arguments that are written so far.
struct Call {
    const Module* module = nullptr;  ///< null if it is unknown or has errors
    /// For each input, whether the present switches show it, and the key that gives it.
    std::vector<bool> is_shown;
    std::vector<const Word*> keys;
};

/// Says what the words of a sketch mean. Unlike the planner it ignores order and errors, so it has an answer while the
/// text is broken.
class Resolver {
public:
    Resolver(const Sketch& sketch, Catalog& catalog);

    [[nodiscard]] const Sketch& sketch() const { return sketch_; }
    [[nodiscard]] Surroundings& surroundings() { return surroundings_; }

    /// The module or dynamic input that a word calls, or null.
    [[nodiscard]] const Script* script(const Word& callee);
    [[nodiscard]] const Call& call(const Group& arguments);
    /// The input that a key in some arguments names, or null.
    [[nodiscard]] const Module::Input* input(const Word& key);
    /// The file that a string after `from`, `inherits`, `Parent` or `Uses` names, or null.
    [[nodiscard]] const SourceFile* file(const Word& reference);
    /// The titles of the system's emitters and of its parents'.
    [[nodiscard]] std::vector<const Word*> emitters();

    /// All that a group can see, with the nearest declarations first.
    [[nodiscard]] std::span<const Declaration> declarations(const Group& group) { return scope(group).all; }
    /// What a value, target or declared name means, ignoring any swizzle. Null if nothing does.
    [[nodiscard]] const Declaration* declaration(const Word& name);
    /// The type that a key, target or declared name takes; unknown if it is not plain.
    [[nodiscard]] Type type(const Word& receiver);

private:
    struct Visible {
        std::vector<Declaration> all;
        NameMap<std::string_view, std::vector<const Declaration*>> by_name;
    };

    const Visible& scope(const Group& group);
    void add_emitter(const Word& keyword, std::vector<Declaration>& all);
    void add_libraries(std::vector<Declaration>& all);
    void add_words(const Sketch& sketch, const Group* emitter, std::vector<Declaration>& all);
    void add_results(const Word& callee, std::string_view node, std::vector<Declaration>& all);

    const Sketch& sketch_;
    Surroundings surroundings_;
    std::deque<Sketch> others_;
    std::vector<const Sketch*> chain_;  ///< this sketch, then those of its parents
    std::map<const Group*, Call> calls_;
    const Group* scope_of_ = nullptr;
    std::optional<Visible> scope_;
};

/// The keys that a group of settings, options, properties or attributes takes.
[[nodiscard]] std::vector<PropertyRule> rules_of(const Group& group);

/// What a rule takes, such as "true or false".
[[nodiscard]] std::string rule_text(const PropertyRule& rule);
/// Whether a declaration can be named at a word: an HLSL variable only later in its block.
[[nodiscard]] bool is_in_reach(const Declaration& declaration, const Word& use);

/// From text such as `float` or `DI<Curve>`; unknown if it is not a built-in type.
[[nodiscard]] Type find_declared_type(std::string_view text);
/// Such as `float Drag = 1`.
[[nodiscard]] std::string input_text(const Module::Input& input);

}  // namespace dfx::lsp
