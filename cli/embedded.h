#pragma once

#include <span>
#include <string_view>

/// The files that the build puts into the program.
namespace dfx::cli {

struct EmbeddedFile {
    std::string_view path;  ///< such as "sparks.dfs" or "textures/smoke.png"
    std::string_view bytes;
};

/// The starters of `dfx new` and the files that they name, from fixtures/effects.
[[nodiscard]] std::span<const EmbeddedFile> gallery_files();

/// The page of `dfx preview`, from cli/preview/page.
[[nodiscard]] std::span<const EmbeddedFile> page_files();

}  // namespace dfx::cli
