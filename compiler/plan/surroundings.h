#pragma once

#include <compare>
#include <set>
#include <span>

#include "compiler/plan/catalog.h"
#include "compiler/plan/inputs.h"
#include "compiler/plan/scope.h"

namespace dfx {

/// A question that planning an emitter asked of the world outside its own text.
struct Lookup {
    enum class Kind : std::uint8_t {
        Parameter,       ///< a user or system parameter, by name
        ParameterNames,  ///< all of them, to suggest one
        Script,          ///< the project's scripts that answer to a name
        ModulePaths,     ///< whether short names are sought in the project at all
        Emitter,         ///< an emitter of the system, by name
    };

    Kind kind{};
    std::string key;

    auto operator<=>(const Lookup&) const = default;
};

/// Everything that an emitter can see of its system and project. An emitter whose text is unchanged, and whose lookups
/// get the same answers, has the same plan.
class Surroundings {
public:
    explicit Surroundings(Catalog& catalog) : catalog_(catalog) {}

    [[nodiscard]] Catalog& catalog() const { return catalog_; }
    /// The system's parameters.
    [[nodiscard]] Scope& parameters() { return parameters_; }

    void set_module_paths(std::vector<std::string> folders) { module_paths_ = std::move(folders); }
    [[nodiscard]] std::span<const std::string> module_paths() const { return module_paths_; }
    /// The scripts of any kind that a written name could mean.
    [[nodiscard]] const std::vector<const Script*>& scripts(std::string_view name);
    /// All that `scripts` has returned, in no particular order.
    [[nodiscard]] std::vector<const Script*> scripts_found() const;
    /// As `canonical_name`, ready to print.
    [[nodiscard]] const std::string& script_text(const Script& script);

    void add_emitter(std::string_view name) { emitters_.emplace(name); }
    /// The name as it was declared; empty if there is no such emitter.
    [[nodiscard]] std::string_view emitter(std::string_view name) const;
    void suggest_emitter(NearMiss& near) const;

    /// All that has been sought so far, also on behalf of emitters that were reused.
    [[nodiscard]] Inputs& inputs() { return inputs_; }

    /// A hash of what the lookup gets, which changes whenever a plan that depends on it could.
    [[nodiscard]] Hash answer(Lookup::Kind kind, std::string_view key);

private:
    Catalog& catalog_;
    Scope parameters_;
    std::vector<std::string> module_paths_;
    NameMap<std::string, std::vector<const Script*>> scripts_;
    std::unordered_map<const Script*, std::string> script_texts_;
    std::unordered_set<std::string_view, NameHash, NameEqual> emitters_;
    std::array<NameMap<std::string, Hash>, static_cast<std::size_t>(Lookup::Kind::Emitter) + 1> answers_;
    Inputs inputs_;
};

}  // namespace dfx
