#pragma once

#include <deque>
#include <optional>
#include <vector>

#include "compiler/syntax/parser.h"

/// A reading of a source that never fails. The parser drops what it cannot read, and that is just what an author is
/// typing; a sketch instead gives every word the role that its place suggests.
namespace dfx::lsp {

enum class Role : std::uint8_t {
    Number,
    String,
    Keyword,
    Section,  ///< starts a document, a section or a renderer
    Title,    ///< the name of an emitter, stage, enum or node
    Key,      ///< of an argument, setting, option, property or attribute
    Slot,     ///< after `Bind`
    Type,
    Declared,      ///< a user parameter, an input, an enum's entry, or an HLSL variable or function
    Statement,     ///< starts a statement that is not yet a call or an assignment
    Target,        ///< of an assignment
    Module,        ///< a call that is a statement
    DynamicInput,  ///< a call that is a value
    Function,      ///< a call of an HLSL function
    Value,         ///< a parameter, an enum entry or any other name that is read
};

/// What a pair of brackets holds.
enum class Place : std::uint8_t {
    File,
    Header,
    System,
    Emitter,
    Script,
    Settings,
    Parameters,
    Enum,
    Stack,
    Options,
    Renderer,
    Arguments,
    Attributes,
    Tuple,
    List,  ///< an array, a function's arguments or a curve
    Code,
};

struct Group;

/// A literal, or a name with its dots and slashes.
struct Word {
    Role role{};
    /// Where the item that this word heads ends.
    std::uint32_t end = 0;
    Span span;
    std::string_view text;  ///< without quotes
    double number = 0;
    const Group* group = nullptr;
    /// Of a value's first word: the key, target, declared name or keyword that takes the value.
    const Word* receiver = nullptr;
    /// Of a key, target or declared name: its value as written, and that value's first word if it starts with one.
    std::string_view value_text;
    const Word* value = nullptr;
    /// The type of a target or declared name, the title of a section, or the version of a call.
    const Word* detail = nullptr;
    /// The parentheses after a section's keyword, `Group` or `When`.
    const Group* heading = nullptr;
    /// The body of a section, the arguments of a call, or the attributes of a declared name.
    const Group* inside = nullptr;

    [[nodiscard]] bool is(std::string_view name) const;
};

/// Whether the word is a parameter's name, or as much of one as `User.`.
[[nodiscard]] bool has_namespace(const Word& name);

struct Group {
    Place place{};
    StackKind stack = StackKind::ParameterDefault;
    bool is_closed = false;
    /// The offsets of its brackets. One that is never closed ends where something else plainly starts.
    std::uint32_t open = 0, close = 0;
    const Group* parent = nullptr;
    /// Its section, callee or declared name; for a tuple or an array, the receiver.
    const Word* head = nullptr;
    std::vector<const Word*> words;  ///< not those of inner groups

    [[nodiscard]] bool holds(std::uint32_t offset) const { return open < offset && offset <= close; }
    /// This group or the nearest around it in that place, or null.
    [[nodiscard]] const Group* enclosing(Place wanted) const;
    /// The first key of that name, or null.
    [[nodiscard]] const Word* key(std::string_view name) const;
};

/// How much of a system to read. Its own sections are read, and the emitters that overlap `from` to `to`.
struct Focus {
    std::uint32_t from = 0, to = ~std::uint32_t{0};
    /// Leaps over distant text without looking at it, so that the cost does not grow with the file. What lies between
    /// distant emitters is then missed, and so are their headings.
    bool leaps = false;
    /// A name is being typed at `from`. If there is no word there, an empty one is read.
    bool is_typing = false;
};

class Sketch {
public:
    Sketch(const SourceFile& source, const Focus& focus);
    Sketch(const Sketch&) = delete;
    Sketch& operator=(const Sketch&) = delete;

    /// The word that holds or ends at the offset, or null.
    [[nodiscard]] const Word* word_at(std::uint32_t offset) const;
    /// The innermost group in that place around the offset, or null.
    [[nodiscard]] const Group* group_at(std::uint32_t offset, Place place) const;
    /// The first group in that place, or null.
    [[nodiscard]] const Group* first(Place place) const;
    /// The strings of one of the document's own settings.
    [[nodiscard]] std::vector<const Word*> setting(std::string_view name) const;

    const SourceFile& file;
    /// Each in the order of the text.
    std::deque<Word> words;
    std::deque<Group> groups;
    std::vector<Span> comments;
    /// What `Focus::is_typing` points at; null inside a comment.
    const Word* typed = nullptr;
    syntax::TextPool pool;
};

}  // namespace dfx::lsp
