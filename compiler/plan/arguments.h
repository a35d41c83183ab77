#pragma once

#include <functional>
#include <vector>

#include "compiler/plan/module.h"

namespace dfx {

/// A call's arguments matched to a module's inputs, whatever order they were written in.
struct MatchedArguments {
    std::vector<const syntax::Value*> values;  ///< for each input; null where the default holds
    Module::Choices choices;
    /// False if a switch or the version is wrong, so that nothing more can be said about the call.
    bool is_sound = true;
};

/// Whether a name is that of a bool parameter.
using IsBoolLink = std::function<bool(std::string_view name)>;

[[nodiscard]] MatchedArguments match_arguments(const Module& module, const syntax::Value& call,
                                               const IsBoolLink& is_bool_link, Diagnostics& diagnostics);

}  // namespace dfx
