#include "compiler/syntax/tree.h"

#include "compiler/source/names.h"

namespace dfx {

std::optional<StackKind> find_fixed_stack(std::string_view name) {
    for (auto i = static_cast<int>(StackKind::SystemSpawn); i <= static_cast<int>(StackKind::ParticleUpdate); ++i) {
        if (same_name(name, stack_names[i])) return static_cast<StackKind>(i);
    }
    return std::nullopt;
}

Namespace namespace_of(std::string_view name) {
    static constexpr std::array<std::string_view, 13> prefixes{
        "Particles.",    "Emitter.", "System.", "User.",       "Engine.",       "Module.", "Transient.",
        "StackContext.", "Local.",   "Output.", "Parameters.", "DataInstance.", "Event."};
    const std::string_view head = name.substr(0, name.find('.') + 1);
    if (head.empty() || head.size() == name.size()) return Namespace::None;
    for (std::size_t i = 0; i < prefixes.size(); ++i) {
        if (head == prefixes[i]) return static_cast<Namespace>(i + 1);
    }
    return Namespace::None;
}

const syntax::Entry* syntax::find_entry(const std::vector<Entry>& entries, std::string_view name) {
    const auto found = std::find_if(entries.rbegin(), entries.rend(),
                                    [&](const Entry& entry) { return same_name(entry.name.text, name); });
    return found == entries.rend() ? nullptr : &*found;
}

}  // namespace dfx
