#pragma once

#include <set>

#include "compiler/source/names.h"
#include "compiler/source/sources.h"

namespace dfx {

/// Finds the outputs that no system builds any more.
class OrphanSearch {
public:
    explicit OrphanSearch(Disk& disk) : disk_(disk) {}

    /// Notes the outputs of every system of the project, within its source roots or not.
    void claim_project(Sources& sources);
    void claim(Sources& sources, const Path& source);

    /// A system whose name cannot be read, or empty. Any output might be its own, so none is then called an orphan.
    [[nodiscard]] const Path& nameless_system() const { return nameless_; }

    /// The unclaimed assets below the folder, and the unclaimed digests that have no asset, in path order. Folders
    /// inside it that other builds write to are passed over.
    [[nodiscard]] std::vector<Path> orphans(const Path& out_folder) const;

private:
    void list_outputs(const Path& folder, const std::string& prefix, std::set<Path>& visited,
                      std::set<std::string>& found) const;

    Disk& disk_;
    NameMap<std::string, std::set<std::string>> claims_;  ///< each content path, with its exact spellings
    Path nameless_;
};

}  // namespace dfx
