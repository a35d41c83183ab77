#pragma once

#include <functional>
#include <string>
#include <vector>

#include "backend/runtime/instance.h"

/// What `dfx sim` says in words about an instance that it has played.
namespace dfx::cli {

struct SimNotes {
    std::vector<std::string> system;
    std::vector<std::vector<std::string>> emitters;
};

/// Why emitters are empty or cannot be seen, what was refused, and what only a game could have given.
[[nodiscard]] SimNotes explain(const runtime::Instance& instance, const runtime::HostBindings& given);

[[nodiscard]] bool has_nan(const runtime::Instance& instance);

/// Notes the tick and stack in which each attribute of the instance first holds a NaN, while `play` steps it.
void trace_nans(runtime::Instance& instance, const std::function<void()>& play, SimNotes& notes);

}  // namespace dfx::cli
