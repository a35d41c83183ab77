#pragma once

#include <optional>
#include <string>
#include <vector>

#include "compiler/ir/function.h"
#include "compiler/plan/types.h"
#include "compiler/source/names.h"

namespace dfx {

/// The parameters that exist where a piece of HLSL runs.
class Environment {
public:
    Environment() = default;
    Environment(const Environment&) = delete;
    Environment& operator=(const Environment&) = delete;
    virtual ~Environment() = default;

    [[nodiscard]] virtual std::optional<Type> type_of(std::string_view name) const = 0;
    virtual void suggest(NearMiss& near) const = 0;
};

/// A type-checked module body or expression: IR over its own variables, ready to be inlined into a stack.
/// A module has one for each combination of switches that is used.
struct Routine {
    /// A parameter that the code reads or writes.
    struct Port {
        std::string name;  ///< as written, so `Module` may stand for the caller's node name
        Type type;
        std::uint32_t variable = 0;  ///< the first of `type.width()`
        bool reads = false, writes = false;
        bool starts_at_zero = false;  ///< nothing need have written it before
        bool is_missing = false;      ///< the environment has no such name; the caller reports that
        Span span;
    };
    struct Input {
        std::uint32_t index = 0;  ///< among the module's inputs, or the expression's literals and holes
        std::uint32_t variable = 0;
        Type type;
    };
    /// What the environment answered. The routine holds wherever it would answer the same.
    struct Lookup {
        std::string name;
        std::optional<Type> type;
    };

    std::vector<ir::Instruction> code;
    std::uint32_t variables = 0;
    std::vector<ir::Import> imports;
    std::vector<Port> ports;
    std::vector<Input> inputs;          ///< only those that the code reads
    std::optional<std::uint32_t> salt;  ///< the variable, if it draws random numbers
    Type result;
    std::uint32_t result_variable = 0;

    Hash hash;  ///< of all the above except names
    std::vector<Lookup> lookups;
    Diagnostics diagnostics;
};

}  // namespace dfx
