#include "backend/build/workspace.h"

#include <algorithm>

namespace dfx {

Project project_of(Disk& disk, const Path& written, const Path& working_folder) {
    const Path path = absolute_path(written, working_folder);
    const Path folder = file_kind(path.native()) == FileKind::Other ? path : path.parent_path();
    return find_project(disk, folder, is_inside(folder, working_folder) ? working_folder : folder);
}

Workspace::Workspace(Disk& disk, const Path& working_folder, std::span<const Path> paths, bool portable)
    : disk_(disk), working_folder_(working_folder), portable_(portable) {
    if (paths.empty()) {
        Catalog& project = catalog(working_folder, working_folder);
        for (const Path& file : project.sources().all())
            add(file, catalog(file.parent_path(), project.sources().project().root));
    }
    for (const Path& written : paths) {
        const Path path = absolute_path(written, working_folder);
        if (disk.kind(path) != EntryKind::Folder) {
            add(path, catalog(path.parent_path(), path.parent_path()));
            continue;
        }
        for (const Path& file : find_sources(disk, {&path, 1})) add(file, catalog(file.parent_path(), path));
    }
    const auto order = [](const Item& item) {
        return std::pair<int, const std::string&>(-static_cast<int>(file_kind(item.path.native())), item.path.native());
    };
    std::ranges::stable_sort(items_, {}, order);
    const auto is_repeat = [](const Item& a, const Item& b) { return a.path == b.path; };
    items_.erase(std::unique(items_.begin(), items_.end(), is_repeat), items_.end());
}

void Workspace::add(const Path& file, Catalog& catalog) {
    if (!catalog.sources().project().problems.has_errors()) items_.push_back({file, &catalog});
}

bool Workspace::is_current() const {
    return std::ranges::all_of(projects_, [](const auto& project) { return project.second.sources.is_current(); });
}

void Workspace::forget(const Path& file) {
    for (auto& [root, project] : projects_) {
        if (file_kind(file.native()) != FileKind::System) project.catalog.emplace(project.sources, portable_);
        project.sources.forget(file);
    }
}

Catalog& Workspace::catalog(const Path& folder, const Path& given) {
    Catalog*& known = by_folder_[folder];
    if (known != nullptr) return *known;
    Project project = find_project(disk_, folder, is_inside(folder, working_folder_) ? working_folder_ : given);
    const Path root = project.root;
    const auto [entry, is_new] = projects_.try_emplace(root, disk_, std::move(project), portable_);
    if (is_new) problems_.add(entry->second.sources.project().problems);
    return *(known = &*entry->second.catalog);
}

}  // namespace dfx
