#pragma once

#include <span>
#include <string_view>

namespace dfx {

/// A stock `.dfm`, embedded when dfx is built.
struct StockFile {
    std::string_view path;  ///< its content path, such as "/Niagara/Modules/Update/Forces/Drag"
    std::string_view text;
};

/// In order of path.
[[nodiscard]] std::span<const StockFile> stock_files();

}  // namespace dfx
