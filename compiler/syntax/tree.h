#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/syntax/lexer.h"

namespace dfx {

/// In the order in which they run.
enum class StackKind : std::uint8_t {
    ParameterDefault,  ///< not written as a stack: computes the default of one user parameter
    SystemSpawn,
    SystemUpdate,
    EmitterSpawn,
    EmitterUpdate,
    ParticleSpawn,
    ParticleUpdate,
    Event,
    Stage,
};

inline constexpr std::array<std::string_view, 9> stack_names{"Properties",     "SystemSpawn",   "SystemUpdate",
                                                             "EmitterSpawn",   "EmitterUpdate", "ParticleSpawn",
                                                             "ParticleUpdate", "OnEvent",       "Stage"};
[[nodiscard]] constexpr std::string_view to_string(StackKind kind) {
    return stack_names[static_cast<std::size_t>(kind)];
}
/// One of the six stacks whose name is its keyword.
[[nodiscard]] std::optional<StackKind> find_fixed_stack(std::string_view name);

/// The part of a parameter's name before its first dot, which matches in exact case.
enum class Namespace : std::uint8_t {
    None,
    Particles,
    Emitter,
    System,
    User,
    Engine,
    Module,
    Transient,
    StackContext,
    Local,
    Output,
    Parameters,
    DataInstance,
    Event,
};
[[nodiscard]] Namespace namespace_of(std::string_view name);

}  // namespace dfx

/// A source file as written. Text views the file or the tree's own pool.
namespace dfx::syntax {

/// An identifier, or a path with its separators and without its back-quotes.
struct Name {
    std::string_view text;
    Span span;

    [[nodiscard]] bool empty() const { return span.file == nullptr; }
};

struct Entry;
struct CurveKey;

struct Value {
    enum class Kind : std::uint8_t { Number, Bool, String, Hlsl, Curve, Name, Call, Vector, Array, Negate, Binary };

    Kind kind = Kind::Number;
    bool is_integer = false;
    /// A division that upstream reads as part of a name, as in `User.A / User.B`.
    bool looks_like_path = false;
    std::uint16_t height = 0;
    Span span;  ///< a call's name, an operator, the inside of an hlsl block, or else the whole value
    double number = 0;
    std::string_view text;  ///< a string's contents, a path or an operator
    std::string_view pin;
    std::vector<Entry> items;  ///< arguments, components, elements or operands
    std::vector<CurveKey> keys;
};

/// `name = value`. The name is empty for a positional argument or an operand.
struct Entry {
    Name name;
    Value value;
};

struct CurveKey {
    double time = 0, value = 0;
    std::vector<Entry> attributes;
};

struct TypeName {
    Name name;
    std::string_view inner;  ///< between `<` and `>`
};

/// The `When (...)` around some inputs of a module.
struct Condition {
    Span text;
    std::optional<std::size_t> outer;
};

struct Parameter {
    TypeName type;
    Name name;
    std::optional<Value> value;
    std::vector<Entry> attributes;
    std::string group;
    std::optional<std::size_t> condition;
};

/// A module call if `target` is empty, else an assignment.
struct Statement {
    bool disabled = false;
    TypeName type;
    Name target;
    Value value;
    Name alias;

    [[nodiscard]] bool is_call() const { return target.empty(); }
    [[nodiscard]] const Span& span() const {
        return is_call() ? value.span : type.name.empty() ? target.span : type.name.span;
    }
};

struct Stack {
    StackKind kind{};
    Name name;  ///< a stage's name, else the keyword
    std::vector<Entry> options;
    std::vector<Statement> statements;
};

struct Binding {
    Name slot, target;
};

struct Renderer {
    Name type;
    std::vector<Entry> properties;
    std::vector<Binding> bindings;
    std::vector<Name> material_parameters;
};

/// The inside of an emitter, or the parts that a system shares with one. Repeated sections are joined.
struct Body {
    std::vector<Entry> settings;
    std::vector<Statement> defaults;
    std::vector<Stack> stacks;
    std::vector<Renderer> renderers;
};

/// An emitter of a system, located but not yet parsed.
struct EmitterBlock {
    enum class Base : std::uint8_t { None, From, Inherits };

    Name name;
    Base base = Base::None;
    Name reference;  ///< the string after `from` or `inherits`, at that keyword
    Name version;
    Span text;  ///< from the name to the closing brace
    Span body;  ///< from brace to brace
};

struct EnumEntry {
    Name name;
    std::vector<Entry> attributes;
};

struct Enum {
    Name name;
    std::vector<EnumEntry> entries;
};

enum class DocumentKind : std::uint8_t { System, Emitter, Module, DynamicInput, Library };

struct Header {
    DocumentKind kind{};
    Span keyword;
    Name name, root, parent;
};

struct Document {
    Header header;
    Body body;
    std::vector<Parameter> parameters;  ///< Properties or Inputs
    std::vector<EmitterBlock> emitters;
    std::vector<Name> dynamic_meshes;
    std::vector<Enum> enums;
    std::vector<Condition> conditions;
    Span code;  ///< the inside of a module's Body
    TextPool pool;
};

/// The last entry with that name in any case, or null.
[[nodiscard]] const Entry* find_entry(const std::vector<Entry>& entries, std::string_view name);

}  // namespace dfx::syntax
