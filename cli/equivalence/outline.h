#pragma once

#include <optional>
#include <vector>

#include "compiler/syntax/parser.h"

namespace dfx::equivalence {

/// Where each piece of a source without syntax errors begins and ends. The parser says what the pieces are and where
/// they start; the tokens give their ends, which a compiler has no use for.
class Outline {
public:
    enum class Role : std::uint8_t {
        Emitter,
        Stack,
        Renderer,
        Statement,
        Default,
        Parameter,
        Setting,
        Option,    ///< in the heading of a handler or a stage
        Property,  ///< of a renderer
        Argument,
    };

    /// One member of a list.
    struct Item {
        Role role{};
        std::string_view name;
        Span text;
        Span with_separator;
        std::uint32_t list = 0;  ///< the offset of the bracket that opens its list
        Span value;              ///< what follows its `=`, or the inside of its braces; no file if it has neither
        const syntax::Value* parsed = nullptr;         ///< the value, where that is one
        const syntax::Value* call = nullptr;           ///< that an argument belongs to
        const syntax::Statement* statement = nullptr;  ///< that it is
        Span type;
        StackKind stack{};
    };

    struct Call {
        const syntax::Value* parsed;
        Span name;  ///< with any version
        Span arguments;
        bool is_statement;
    };

    explicit Outline(std::shared_ptr<const SourceFile> file);

    [[nodiscard]] syntax::DocumentKind kind() const { return document_.header.kind; }
    /// The inside of the outermost braces.
    [[nodiscard]] const Span& body() const { return body_; }
    [[nodiscard]] std::span<const syntax::Token> tokens() const { return tokens_; }
    [[nodiscard]] std::span<const Item> items() const { return items_; }
    [[nodiscard]] std::span<const Call> calls() const { return calls_; }

private:
    [[nodiscard]] std::size_t token_at(std::uint32_t offset) const;
    [[nodiscard]] Span between(std::uint32_t begin, std::uint32_t end) const;
    /// The inside of the first bracket of that kind from a token on, not counting nested ones.
    [[nodiscard]] Span inside(std::size_t token, std::string_view bracket) const;

    void read_tokens();
    void add(Item item, std::size_t first, std::size_t last);
    void add_block(Role role, const syntax::Name& name, std::size_t first, StackKind stack = {});
    void add_entry(Item item, const Span& start);
    void add_entries(Role role, std::span<const syntax::Entry> entries, const syntax::Value* call = nullptr);
    void add_statements(Role role, std::span<const syntax::Statement> statements, StackKind stack);
    void add_calls(const syntax::Value& value, bool is_statement);
    void add_body(const syntax::Body& body);

    std::shared_ptr<const SourceFile> file_;
    syntax::Document document_;
    std::vector<syntax::Body> emitters_;
    Span body_;
    std::vector<syntax::Token> tokens_;
    std::vector<std::size_t> last_;     ///< for each token, the bracket that closes it, or itself
    std::vector<std::uint32_t> lists_;  ///< for each token, the offset of the bracket around it
    std::vector<Item> items_;
    std::vector<Call> calls_;
};

}  // namespace dfx::equivalence
