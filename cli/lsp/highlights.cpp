#include <algorithm>

#include "cli/lsp/features.h"
#include "compiler/plan/hlsl/compile.h"
#include "compiler/plan/hlsl/shape.h"

namespace dfx::lsp {
namespace {

using Sort = Declaration::Sort;
using Style = Highlight::Style;

/// The inputs, functions and enum entries of a `.dfm`, which HLSL spells just as it does variables.
using Styles = std::unordered_map<std::string, Style>;

Styles declared_styles(Resolver& resolver) {
    Styles styles;
    const Group* script = resolver.sketch().first(Place::Script);
    if (script == nullptr) return styles;
    for (const Declaration& name : resolver.declarations(*script)) {
        if (name.sort == Sort::Input) styles[name.name] = Style::Parameter;
        if (name.sort == Sort::Function) styles.try_emplace(name.name, Style::Function);
        if (name.sort == Sort::Enum || name.sort == Sort::Entry) styles.try_emplace(name.name, Style::EnumMember);
    }
    return styles;
}

Highlight of_name(const Styles& styles, const Word& word) {
    const std::uint8_t declares = word.role == Role::Declared ? Highlight::declaration : 0;
    const auto styled = [&](Style style, int modifiers = 0) {
        return Highlight{word.span, style, static_cast<std::uint8_t>(modifiers | declares)};
    };
    if (namespace_of(word.text) != Namespace::None)
        return styled(Style::Variable, find_builtin(word.text) != nullptr ? Highlight::built_in : 0);
    const auto declared = styles.find(std::string(word.text.substr(0, word.text.find('.'))));
    if (declared != styles.end()) return styled(declared->second);
    return styled(word.role == Role::Value && word.group->place != Place::Code ? Style::EnumMember : Style::Variable);
}

Highlight of_word(const Styles& styles, const Word& word) {
    switch (word.role) {
        case Role::Number: return {word.span, Style::Number};
        case Role::String: return {word.span, Style::String};
        case Role::Keyword:
        case Role::Section: return {word.span, Style::Keyword};
        case Role::Title: return {word.span, Style::Class, Highlight::declaration};
        case Role::Key: return {word.span, word.group->place == Place::Arguments ? Style::Parameter : Style::Property};
        case Role::Slot: return {word.span, Style::Property};
        case Role::Type: return {word.span, Style::Type};
        case Role::Statement:
        case Role::Module:
        case Role::DynamicInput: return {word.span, Style::Function};
        case Role::Function:
            if (find_type(word.text) || hlsl::find_numeric_shape(word.text)) return {word.span, Style::Type};
            return {word.span, Style::Function, hlsl::is_function(word.text) ? Highlight::built_in : std::uint8_t{0}};
        default: return of_name(styles, word);
    }
}

}  // namespace

std::vector<Highlight> highlights(Resolver& resolver, const Span& range) {
    const auto overlaps = [&](const Span& span) {
        return span.size > 0 && span.end() > range.offset && span.offset < range.end();
    };
    const Styles styles = declared_styles(resolver);
    std::vector<Highlight> all;
    for (const Word& word : resolver.sketch().words) {
        if (overlaps(word.span)) all.push_back(of_word(styles, word));
    }
    const std::ptrdiff_t words = std::ssize(all);
    for (const Span& comment : resolver.sketch().comments) {
        for (std::size_t at = 0; at < comment.size;) {
            const std::size_t end = std::min<std::size_t>(comment.text().find('\n', at), comment.size);
            const Span line{comment.file, static_cast<std::uint32_t>(comment.offset + at),
                            static_cast<std::uint32_t>(end - at)};
            if (overlaps(line)) all.push_back({line, Style::Comment});
            at = end + 1;
        }
    }
    std::inplace_merge(all.begin(), all.begin() + words, all.end(),
                       [](const Highlight& a, const Highlight& b) { return a.span.offset < b.span.offset; });
    return all;
}

}  // namespace dfx::lsp
