#pragma once

#include <array>
#include <span>
#include <string_view>

#include "compiler/plan/types.h"

namespace dfx {

/// Who gives a built-in parameter its value.
enum class Supply : std::uint8_t {
    Stacks,
    StacksIfRead,   ///< a module's writes are kept only if something reads them
    Engine,         ///< the runtime, alike for all particles
    EnginePerLane,  ///< the runtime, for each particle
};

/// The states of a system or an emitter, numbered as the runtime expects.
[[nodiscard]] const EnumType& execution_state_enum();

/// A parameter that needs no declaration.
struct Builtin {
    std::string_view name;
    Kind kind;
    Supply supply = Supply::Stacks;
    std::array<float, 4> initial{};
    std::string_view initial_link;  ///< if set, the parameter that it starts as

    [[nodiscard]] Type type() const { return {kind, kind == Kind::Enum ? &execution_state_enum() : nullptr}; }
    [[nodiscard]] bool is_read_only() const { return supply == Supply::Engine || supply == Supply::EnginePerLane; }
};

[[nodiscard]] std::span<const Builtin> builtins();
/// Matches in any case. Null if there is none.
[[nodiscard]] const Builtin* find_builtin(std::string_view name);

/// `Particles.Initial.X` or `Particles.Previous.X`: a copy of an attribute that the runtime makes.
struct CopyName {
    std::string source;  ///< `Particles.X`
    bool is_previous = false;
};
[[nodiscard]] std::optional<CopyName> parse_copy_name(std::string_view name);

}  // namespace dfx
