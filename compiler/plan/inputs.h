#pragma once

#include <set>
#include <string>
#include <string_view>

#include "compiler/source/disk.h"
#include "compiler/source/names.h"

namespace dfx {

/// What a source depends on besides its own text, found or not. Each build makes the list anew.
struct Inputs {
    /// Parents and bases, with every place where one was sought.
    std::set<Path> files;
    /// The modules, libraries and inherited emitters that were sought in the project, each by `key`. Which file has
    /// such a name can change, so they are not paths.
    std::set<std::string> names;

    /// What any name that could mean this content path has in common with it.
    [[nodiscard]] static std::string key(std::string_view path) {
        const std::string_view last = last_segment(path);
        return folded(last.substr(0, last.find('.')));
    }
    void add_name(std::string_view name) { names.insert(key(name)); }
};

}  // namespace dfx
