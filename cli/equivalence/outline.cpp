#include "cli/equivalence/outline.h"

#include <algorithm>

#include "compiler/source/names.h"

namespace dfx::equivalence {
namespace {

using syntax::Token;

bool opens(const Token& token) {
    return token.is("(") || token.is("[") || token.is("{");
}
bool closes(const Token& token) {
    return token.is(")") || token.is("]") || token.is("}");
}
bool separates(const Token& token) {
    return token.is(";") || token.is(",");
}
/// Semicolons are optional, so an item also ends where a word follows a complete value.
bool starts_another(const Token& before, const Token& token) {
    return (token.is_identifier() && (closes(before) || before.kind != Token::Kind::Punctuation)) || token.is("#");
}

}  // namespace

Outline::Outline(std::shared_ptr<const SourceFile> file) : file_(std::move(file)) {
    Diagnostics diagnostics;
    document_ = syntax::parse(*file_, syntax::Depth::Skim, diagnostics);
    read_tokens();
    body_ = inside(0, "{");
    add_body(document_.body);
    for (const syntax::Parameter& parameter : document_.parameters) {
        add_entry({.role = Role::Parameter,
                   .name = parameter.name.text,
                   .parsed = parameter.value ? &*parameter.value : nullptr,
                   .type = parameter.type.name.span},
                  parameter.name.span);
    }
    emitters_.reserve(document_.emitters.size());
    for (const syntax::EmitterBlock& block : document_.emitters) {
        add_block(Role::Emitter, block.name, token_at(block.name.span.offset) - 1);
        add_body(emitters_.emplace_back(syntax::parse_emitter(block, document_.pool, diagnostics)));
    }
}

void Outline::read_tokens() {
    syntax::Lexer lexer(whole(*file_), syntax::Dialect::Effect, document_.pool, nullptr);
    std::vector<std::size_t> open;
    do {
        const std::size_t index = tokens_.size();
        const Token& token = tokens_.emplace_back(lexer.next());
        last_.push_back(index);
        lists_.push_back(open.empty() ? 0 : tokens_[open.back()].span.offset);
        if (opens(token)) open.push_back(index);
        if (closes(token) && !open.empty()) {
            last_[open.back()] = index;
            open.pop_back();
        }
    } while (!tokens_.back().is_end());
}

std::size_t Outline::token_at(std::uint32_t offset) const {
    const auto start = [](const Token& token) { return token.span.offset; };
    return std::ranges::lower_bound(tokens_.begin(), tokens_.end() - 1, offset, {}, start) - tokens_.begin();
}

Span Outline::between(std::uint32_t begin, std::uint32_t end) const {
    return {file_.get(), begin, std::max(begin, end) - begin};
}

Span Outline::inside(std::size_t token, std::string_view bracket) const {
    while (!tokens_[token].is(bracket) && !tokens_[token].is_end()) token = last_[token] + 1;
    return between(tokens_[token].span.end(), tokens_[last_[token]].span.offset);
}

void Outline::add(Item item, std::size_t first, std::size_t last) {
    const Token& after = tokens_[std::min(last + 1, tokens_.size() - 1)];
    item.text = between(tokens_[first].span.offset, tokens_[last].span.end());
    item.with_separator = separates(after) ? item.text.through(after.span) : item.text;
    item.list = lists_[first];
    items_.push_back(item);
}

void Outline::add_block(Role role, const syntax::Name& name, std::size_t first, StackKind stack) {
    const Span braces = inside(first, "{");
    add({.role = role, .name = name.text, .value = braces, .stack = stack}, first, token_at(braces.end()));
}

void Outline::add_entry(Item item, const Span& start) {
    std::size_t first = token_at((item.type.file != nullptr ? item.type : start).offset);
    if (item.statement != nullptr && item.statement->disabled) --first;
    std::size_t last = token_at(start.offset);
    std::optional<std::uint32_t> value;
    for (;; last = last_[last + 1]) {
        const Token& next = tokens_[last + 1];
        if (next.is_end() || closes(next) || separates(next) || starts_another(tokens_[last], next)) break;
        if (!value && tokens_[last].is("=")) value = next.span.offset;
        // A parameter's attributes are no part of its value.
        if (value && (item.role != Role::Parameter || !next.is("[")))
            item.value = between(*value, tokens_[last_[last + 1]].span.end());
    }
    if (item.statement != nullptr && !item.statement->alias.empty()) last = token_at(item.statement->alias.span.offset);
    add(item, first, last);
    if (item.parsed != nullptr && item.role != Role::Argument && item.role != Role::Setting)
        add_calls(*item.parsed, item.statement != nullptr && item.statement->is_call());
}

void Outline::add_entries(Role role, std::span<const syntax::Entry> entries, const syntax::Value* call) {
    for (const auto& [name, value] : entries) {
        if (!name.empty()) add_entry({.role = role, .name = name.text, .parsed = &value, .call = call}, name.span);
    }
}

void Outline::add_statements(Role role, std::span<const syntax::Statement> statements, StackKind stack) {
    for (const syntax::Statement& statement : statements) {
        add_entry({.role = role,
                   .name = statement.is_call() ? statement.value.text : statement.target.text,
                   .parsed = &statement.value,
                   .statement = &statement,
                   .type = statement.type.name.span,
                   .stack = stack},
                  statement.is_call() ? statement.value.span : statement.target.span);
    }
}

void Outline::add_calls(const syntax::Value& value, bool is_statement) {
    if (value.kind == syntax::Value::Kind::Call) {
        const Span arguments = inside(token_at(value.span.offset), "(");
        calls_.push_back({&value, between(value.span.offset, arguments.offset - 1), arguments, is_statement});
        add_entries(Role::Argument, value.items, &value);
    }
    for (const syntax::Entry& item : value.items) add_calls(item.value, false);
}

void Outline::add_body(const syntax::Body& body) {
    add_entries(Role::Setting, body.settings);
    add_statements(Role::Default, body.defaults, StackKind::ParticleSpawn);
    for (const syntax::Stack& stack : body.stacks) {
        const std::size_t named_at = token_at(stack.name.span.offset);
        add_block(Role::Stack, stack.name, stack.kind == StackKind::Stage ? named_at - 1 : named_at, stack.kind);
        add_entries(Role::Option, stack.options);
        add_statements(Role::Statement, stack.statements, stack.kind);
    }
    for (const syntax::Renderer& renderer : body.renderers) {
        add_block(Role::Renderer, renderer.type, token_at(renderer.type.span.offset));
        add_entries(Role::Property, renderer.properties);
    }
}

}  // namespace dfx::equivalence
