#pragma once

#include <optional>

#include "compiler/source/source_file.h"

namespace dfx::lsp {

/// Nothing unless the URI names a file of this machine.
[[nodiscard]] std::optional<Path> path_of(std::string_view uri);
[[nodiscard]] std::string uri_of(const Path& path);

}  // namespace dfx::lsp
