#pragma once

#include <string>
#include <string_view>

namespace dfx::asset {

/// An encoded program as text, one instruction a line. Throws InvalidAsset if the program does not verify.
[[nodiscard]] std::string disassemble(std::string_view program);

}  // namespace dfx::asset
