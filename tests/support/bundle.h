#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "tests/support/project.h"

namespace dfx::test {

/// Several files in one text. A line `// file: NAME` starts the next, and the line `// portable` asks for --portable.
struct Bundle {
    struct File {
        std::string name;
        std::string text;
    };

    /// `name` is that of the first file, unless the text starts by giving one.
    Bundle(std::string_view name, std::string_view text);

    void put_into(Project& project) const;

    std::vector<File> files;
    bool portable = false;
};

/// The contents of a file on the real disk. Throws std::runtime_error if there is none.
[[nodiscard]] std::string read_file(const Path& file);

/// The files below a folder on the real disk, in path order.
[[nodiscard]] std::vector<Path> files_below(const Path& folder);

}  // namespace dfx::test
