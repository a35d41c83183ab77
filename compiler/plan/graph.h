#pragma once

#include <map>
#include <set>
#include <vector>

#include "compiler/plan/catalog.h"

namespace dfx {

/// Which source files are made from which: parents, bases, project modules and libraries.
class DependencyGraph {
public:
    /// Adds a file and all that it reaches. Errors in it hide only the dependencies that they stand in front of.
    void add(const Path& file, Catalog& catalog);

    /// Every file, each after those that it uses, except where files use each other in a circle.
    [[nodiscard]] std::vector<Path> in_order() const;
    /// The files that it names itself.
    [[nodiscard]] const std::set<Path>& uses(const Path& file) const { return uses_.at(file); }
    /// For each file, the systems that an edit of it reaches, however indirectly.
    [[nodiscard]] std::map<Path, std::vector<Path>> dependants() const;

private:
    std::map<Path, std::set<Path>> uses_;
};

}  // namespace dfx
