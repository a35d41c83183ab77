#pragma once

#include <string>

#include "backend/asset/asset.h"

namespace dfx::asset {

/// The flattened system as source text, which builds to the same asset wherever the project modules that it calls are
/// the same. Reads only the index and each part's text, so it works on an asset that can no longer be played.
/// Throws InvalidAsset if the asset was stripped or its text is malformed.
[[nodiscard]] std::string decompile(const Asset& asset);

}  // namespace dfx::asset
