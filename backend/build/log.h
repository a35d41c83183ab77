#pragma once

#include <string>

#include "backend/build/builder.h"

namespace dfx {

/// What a build did and why, in one or two lines with no line end after the last. Empty if it wrote no asset.
[[nodiscard]] std::string log_text(const Report& report);

/// Each diagnostic with its source line, as for a terminal.
[[nodiscard]] std::string render(const Diagnostics& diagnostics, const Path& folder);

}  // namespace dfx
