#include "cli/lsp/features.h"

namespace dfx::lsp {
namespace {

std::vector<OutlineItem> items_of(const Group& group);

/// The text of a key's value in the brackets that follow a section's keyword.
std::string_view heading_value(const Word& keyword, std::string_view name) {
    const Word* key = keyword.heading != nullptr ? keyword.heading->key(name) : nullptr;
    return key != nullptr && key->value != nullptr ? key->value->text : "";
}

void describe_section(const Word& keyword, OutlineItem& item) {
    const Place place = keyword.inside != nullptr ? keyword.inside->place : Place::Stack;
    item.icon = keyword.group->place == Place::File ? OutlineItem::Icon::Document
                : keyword.is("Emitter")             ? OutlineItem::Icon::Emitter
                : place == Place::Enum              ? OutlineItem::Icon::Enum
                : place == Place::Renderer          ? OutlineItem::Icon::Renderer
                                                    : OutlineItem::Icon::Section;
    const std::string_view title = keyword.detail != nullptr ? keyword.detail->text : heading_value(keyword, "Name");
    if (keyword.detail != nullptr) item.title = keyword.detail->span;
    item.detail = title.empty() ? std::string(heading_value(keyword, "Event")) : std::exchange(item.name, title);
    if (keyword.inside != nullptr) item.children = items_of(*keyword.inside);
}

std::vector<OutlineItem> items_of(const Group& group) {
    std::vector<OutlineItem> items;
    for (const Word* word : group.words) {
        const bool is_function = word->end > word->span.end();
        const bool is_variable =
            word->role == Role::Target || (word->role == Role::Declared && (group.place != Place::Code || is_function));
        const bool is_group = word->role == Role::Keyword && word->heading != nullptr && word->inside != nullptr;
        if (word->role != Role::Section && word->role != Role::Module && !is_variable && !is_group) continue;

        const std::uint32_t start = (is_variable && word->detail != nullptr ? word->detail : word)->span.offset;
        OutlineItem item{std::string(word->text),
                         {},
                         OutlineItem::Icon::Call,
                         {word->span.file, start, word->end - start},
                         word->span};
        if (word->role == Role::Section) describe_section(*word, item);
        if (is_variable && group.place != Place::Code)
            item.icon = group.place == Place::Enum ? OutlineItem::Icon::Entry : OutlineItem::Icon::Variable;
        if (is_variable && word->detail != nullptr) item.detail = word->detail->text;
        if (is_group) {
            const Group& heading = *word->heading;
            item.name += word->span.file->text().substr(heading.open, heading.close + 1 - heading.open);
            item.icon = OutlineItem::Icon::Section;
            item.children = items_of(*word->inside);
        }
        // The protocol forbids a blank name.
        if (item.name.find_first_not_of(" \t") != std::string::npos) items.push_back(std::move(item));
    }
    return items;
}

}  // namespace

std::vector<OutlineItem> outline(const Sketch& sketch) {
    return items_of(sketch.groups.front());
}

}  // namespace dfx::lsp
