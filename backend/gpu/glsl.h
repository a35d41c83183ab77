#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace dfx::gpu {

/// Where things lie in an emitter's buffer, in words.
namespace at {
using uint = std::uint32_t;  // NOLINT(readability-identifier-naming): GLSL's name
#include "backend/gpu/shaders/layout.glsl"
}  // namespace at

/// The text of a file in shaders/, without its extension.
[[nodiscard]] std::string_view glsl_file(std::string_view name);

/// What every shader starts with. Its table has that many entries of four words.
[[nodiscard]] std::string glsl_preamble(std::size_t table_entries);

}  // namespace dfx::gpu
