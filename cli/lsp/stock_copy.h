#pragma once

#include "compiler/source/source_file.h"

namespace dfx::lsp {

/// Whether this is the text of a stock module, which lies in the binary and not at its path.
[[nodiscard]] bool is_stock(const SourceFile& file);
/// A read-only copy of a stock module in the user's cache folder, made or mended now. Throws if that fails.
[[nodiscard]] Path stock_copy(const SourceFile& file);

}  // namespace dfx::lsp
