#pragma once

#include <map>
#include <span>
#include <vector>

#include "compiler/plan/catalog.h"

namespace dfx {

/// The sources that one run was asked about, each with its project. Files are read once and kept for the run.
class Workspace {
public:
    struct Item {
        Path path;
        Catalog* catalog;
    };

    /// Each path is a file or a folder, relative to `working_folder`; none means that folder's project.
    Workspace(Disk& disk, const Path& working_folder, std::span<const Path> paths, bool portable);

    /// Modules, then emitters, then systems, each in path order.
    [[nodiscard]] std::span<const Item> items() const { return items_; }
    /// What is wrong with the projects' configuration. Sources of a project with errors are not among the items.
    [[nodiscard]] const Diagnostics& problems() const { return problems_; }

    /// The catalog of the project that a folder lies in. `given` is the folder that the user named, or the file's own.
    [[nodiscard]] Catalog& catalog(const Path& folder, const Path& given);

    /// Whether no file has changed since it was read. No build may be running.
    [[nodiscard]] bool is_current() const;

    /// Makes an edit to an existing file visible. Files that come or go need a new workspace. No build may be running.
    void forget(const Path& file);

private:
    struct OpenProject {
        OpenProject(Disk& disk, Project project, bool portable)
            : sources(disk, std::move(project)), catalog(std::in_place, sources, portable) {}
        Sources sources;
        std::optional<Catalog> catalog;  ///< always there; optional so that it can be renewed in place
    };

    void add(const Path& file, Catalog& catalog);

    Disk& disk_;
    Path working_folder_;
    bool portable_;
    std::map<Path, OpenProject> projects_;
    std::map<Path, Catalog*> by_folder_;
    std::vector<Item> items_;
    Diagnostics problems_;
};

/// The project of a file or folder that the user named.
[[nodiscard]] Project project_of(Disk& disk, const Path& written, const Path& working_folder);

}  // namespace dfx
