#include "backend/asset/differences.h"

#include <algorithm>
#include <map>

#include "backend/asset/facts.h"

namespace dfx::asset {
namespace {

std::string_view text_of(const flatbuffers::String* text) {
    return text != nullptr ? text->string_view() : "";
}

/// The first line in which two texts differ, from each.
Difference first_change(std::string_view owner, std::string_view first, std::string_view second) {
    const auto same = static_cast<std::size_t>(std::ranges::mismatch(first, second).in1 - first.begin());
    const std::size_t start = first.substr(0, same).rfind('\n') + 1;
    const auto line = [&](std::string_view text) {
        return std::string(text.substr(start, text.find('\n', start) - start));
    };
    return {std::string(owner), "source", line(first), line(second)};
}

/// For assets with the same facts, and so the same emitters.
std::vector<Difference> source_differences(const Asset& first, const Asset& second) {
    std::vector<Difference> found;
    const auto compare = [&](std::string_view owner, const auto& a, const auto& b) {
        if (text_of(a.source()) != text_of(b.source()))
            found.push_back(first_change(owner, text_of(a.source()), text_of(b.source())));
    };
    compare("System", first.system(), second.system());
    for (std::size_t i = 0; i < std::min(first.emitter_count(), second.emitter_count()); ++i)
        compare(text_of(first.emitter(i).name()), first.emitter(i), second.emitter(i));
    return found;
}

}  // namespace

std::vector<Difference> differences(const Asset& first, const Asset& second) {
    std::vector<Difference> found;
    // Two handlers of one event have the same keys, and are paired in order.
    std::multimap<std::pair<std::string, std::string>, std::size_t> unpaired;
    for (Fact& fact : facts(first)) {
        unpaired.emplace(std::pair(fact.owner, fact.key), found.size());
        found.push_back({std::move(fact.owner), std::move(fact.key), std::move(fact.value)});
    }
    for (Fact& fact : facts(second)) {
        const std::pair name(fact.owner, fact.key);
        if (const auto pair = unpaired.lower_bound(name); pair != unpaired.end() && pair->first == name) {
            found[pair->second].second = std::move(fact.value);
            unpaired.erase(pair);
        } else {
            found.push_back({std::move(fact.owner), std::move(fact.key), std::nullopt, std::move(fact.value)});
        }
    }
    std::erase_if(found, [](const Difference& fact) { return fact.first == fact.second; });

    if (found.empty()) found = source_differences(first, second);
    if (found.empty() && first.checksum() != second.checksum()) {
        found.push_back(
            {"System", "checksum", std::to_string(first.checksum()[0]), std::to_string(second.checksum()[0])});
    }
    return found;
}

}  // namespace dfx::asset
