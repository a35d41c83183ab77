#pragma once

#include <string_view>

namespace dfx {

/// A hash of every source file that can influence an asset, stock modules included, taken when dfx is built. Outputs
/// of a different generator are never reused, so no one has to remember to raise a version number.
[[nodiscard]] std::string_view generator_version();

}  // namespace dfx
