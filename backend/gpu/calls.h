#pragma once

#include <optional>
#include <span>
#include <string>

#include "backend/runtime/interfaces/function.h"

namespace dfx::gpu {

/// A call of a data interface's function, as names and expressions of GLSL.
struct CallText {
    std::string site;                        ///< the entry of the table that describes the interface
    std::span<const std::string> arguments;  ///< without the handle
    std::span<const std::string> results;
};

/// The statements that make the call. Nothing if the function runs only on the host.
[[nodiscard]] std::optional<std::string> glsl_call(const runtime::Function& function, const CallText& call);

}  // namespace dfx::gpu
