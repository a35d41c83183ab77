#include "compiler/plan/surroundings.h"

#include "compiler/source/limits.h"

namespace dfx {

const std::vector<const Script*>& Surroundings::scripts(std::string_view name) {
    if (const auto known = scripts_.find(name); known != scripts_.end()) return known->second;
    std::vector<const Script*> found = Catalog::stock_matches(name);
    if (Catalog::could_be_in_project(name, module_paths_)) inputs_.add_name(name);
    for (const Script* script : catalog_.project_matches(name, module_paths_)) found.push_back(script);
    return scripts_.emplace(name, std::move(found)).first->second;
}

std::vector<const Script*> Surroundings::scripts_found() const {
    std::vector<const Script*> all;
    for (const auto& [name, found] : scripts_) all.insert(all.end(), found.begin(), found.end());
    return all;
}

const std::string& Surroundings::script_text(const Script& script) {
    const auto [entry, is_new] = script_texts_.try_emplace(&script);
    if (is_new) entry->second = path_text(canonical_name(script), '/');
    return entry->second;
}

std::string_view Surroundings::emitter(std::string_view name) const {
    const auto found = emitters_.find(name);
    return found == emitters_.end() ? "" : *found;
}

void Surroundings::suggest_emitter(NearMiss& near) const {
    if (emitters_.size() > limits::suggestions) return;
    for (const std::string_view name : emitters_) near.consider(name);
}

Hash Surroundings::answer(Lookup::Kind kind, std::string_view key) {
    auto& answers = answers_[static_cast<std::size_t>(kind)];
    if (const auto known = answers.find(key); known != answers.end()) return known->second;
    Hasher hasher;
    switch (kind) {
        case Lookup::Kind::Parameter:
            if (const Symbol* symbol = parameters_.find_declared(key))
                hasher.add(symbol->name).add(symbol->type.name());
            break;
        case Lookup::Kind::ParameterNames:
            for (const std::string_view name : parameters_.user_names()) hasher.add(name);
            break;
        case Lookup::Kind::Script:
            inputs_.add_name(key);
            // The stock scripts are part of the generator's identity.
            for (const Script* script : catalog_.project_matches(key, module_paths_)) hasher.add(script->file().hash());
            break;
        case Lookup::Kind::ModulePaths:
            hasher.add(std::uint8_t{Catalog::could_be_in_project("", module_paths_)});
            break;
        case Lookup::Kind::Emitter: hasher.add(emitter(key)); break;
    }
    return answers.emplace(key, hasher.finish()).first->second;
}

}  // namespace dfx
