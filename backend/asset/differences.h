#pragma once

#include <optional>
#include <string>
#include <vector>

#include "backend/asset/asset.h"

namespace dfx::asset {

/// A fact on which two assets disagree.
struct Difference {
    std::string owner, key;
    std::optional<std::string> first, second;  ///< absent from an asset that lacks the fact
};

/// In the order of the first asset's facts, then of the second's. Assets with the same facts may still differ in
/// their source text, as by a disabled statement, and then the first line that differs stands for a fact.
/// Empty only if the assets are the same. Throws InvalidAsset.
[[nodiscard]] std::vector<Difference> differences(const Asset& first, const Asset& second);

}  // namespace dfx::asset
