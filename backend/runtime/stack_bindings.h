#pragma once

#include <map>
#include <string_view>
#include <tuple>
#include <unordered_map>

#include "backend/runtime/attributes.h"

namespace dfx::runtime {

/// The words of the state and the attributes that the names of the system, or of one emitter, stand for.
class Names {
public:
    struct Entry {
        std::uint32_t offset = 0;
        std::uint32_t width = 0;
        bool is_writable = false;
        const Variable* attribute = nullptr;
    };

    /// Both view the names and attributes of the scope, which must stay where they are.
    explicit Names(const Scope& system);
    Names(const Emitter& emitter, const Names& system);

    /// Nothing if there is no such word. What belongs to the system is never writable for an emitter.
    [[nodiscard]] std::optional<Entry> find(std::string_view name, std::uint32_t component) const;

private:
    void add_variables(const Scope& scope);

    std::pmr::unordered_map<std::string_view, Entry> entries_;
    const Names* outer_ = nullptr;
};

/// Gives an effect its functions, the names of its events and what it needs from a host.
class Imports {
public:
    /// Numbers names in any letter case.
    using Numbers = std::pmr::map<std::string_view, std::uint32_t, stored::NameOrder>;

    explicit Imports(Effect& effect) : effect_(effect) {}

    /// An index into the effect's functions.
    std::uint32_t function(const asset::Import& import);
    /// An index into its event names.
    std::uint32_t event(std::string_view name);
    /// The attributes that are read through a ParticleRead, without "Particles.".
    [[nodiscard]] const Numbers& attributes_read() const { return attributes_read_; }
    /// An index into its needs. The name is copied.
    std::uint32_t need(Need need);

private:
    using Key = std::tuple<std::string_view, std::string_view, std::uint32_t, std::uint32_t>;

    std::string_view keep(std::string_view text) { return effect_.texts.emplace_back(text); }

    Effect& effect_;
    std::pmr::map<Key, std::uint32_t> functions_{effect_.memory};
    std::pmr::map<std::tuple<Need::Kind, std::string_view, std::uint32_t, std::uint32_t>, std::uint32_t> needs_{
        effect_.memory};
    Numbers events_{effect_.memory};
    Numbers attributes_read_{effect_.memory};
    Numbers grid_attributes_{effect_.memory};
};

/// What the lanes of a routine are.
enum class Use : std::uint8_t {
    System,         ///< instances
    Emitter,        ///< instances
    Elements,       ///< of a stage's grid, array or direct set
    Update,         ///< living particles, in their update or a handler
    Stage,          ///< living particles
    FilteredStage,  ///< copies of some living particles
    Spawn,          ///< newborn particles, as are the rest
    NewbornHandler,
    NewbornUpdate,
};

inline constexpr std::string_view alive_name = "DataInstance.Alive";

/// Whether a particle stack may, in some use, have the name bound to anything but one word that the host knows.
[[nodiscard]] bool may_differ_by_lane(std::string_view name, bool is_spawn);
/// Whether that may be the lane's own index.
[[nodiscard]] bool may_be_lane_index(std::string_view name);

/// Binds one stack for one use.
class StackBindings final : public Bindings {
public:
    struct Options {
        Use use;
        bool has_state_for_each_lane = false;
        std::optional<std::uint32_t> payload_words;  ///< of a handler
        const KnownColumns* known = nullptr;         ///< these are neither read nor written
    };

    /// `emitter` is null for the system's stacks.
    StackBindings(const Options& options, const Names& names, const Emitter* emitter, Imports& imports)
        : options_(options), names_(names), emitter_(emitter), imports_(imports) {}

    Place source(std::string_view name, std::uint32_t component) override;
    Place destination(std::string_view name, std::uint32_t component) override;
    std::optional<std::uint32_t> function(const asset::Import& import) override;

private:
    [[nodiscard]] bool runs_on_instances() const { return options_.use <= Use::Emitter; }
    [[nodiscard]] bool runs_on_particles() const { return options_.use >= Use::Update; }
    [[nodiscard]] bool runs_on_newborn() const { return options_.use >= Use::Spawn; }
    [[nodiscard]] bool is_identity(const Variable& attribute) const;
    [[nodiscard]] std::optional<Place> lane_builtin(std::string_view name) const;
    [[nodiscard]] std::optional<Place> emitter_builtin(std::string_view name, std::uint32_t component) const;
    [[nodiscard]] Place attribute_source(const Variable& attribute, std::uint32_t component) const;
    [[nodiscard]] std::optional<Word> known(std::uint32_t column) const {
        return options_.known != nullptr ? (*options_.known)[column] : std::nullopt;
    }
    [[nodiscard]] Place state(std::uint32_t word) const;

    Options options_;
    const Names& names_;
    const Emitter* emitter_;
    Imports& imports_;
};

}  // namespace dfx::runtime
