#pragma once

#include <cstdint>
#include <vector>

namespace dfx::vulkan {

/// Compiles a compute shader for Vulkan 1.2. Throws std::runtime_error with the compiler's words.
[[nodiscard]] std::vector<std::uint32_t> compile_to_spirv(const char* glsl, const char* definitions);

}  // namespace dfx::vulkan
