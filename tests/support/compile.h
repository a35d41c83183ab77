#pragma once

#include <string>
#include <string_view>

namespace dfx::test {

/// The asset of a system. Throws std::runtime_error with the diagnostics if it does not build.
[[nodiscard]] std::string compile(std::string_view system);

}  // namespace dfx::test
