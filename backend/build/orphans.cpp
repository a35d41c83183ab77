#include "backend/build/orphans.h"

#include <algorithm>

#include "backend/build/outputs.h"
#include "compiler/plan/script.h"

namespace dfx {
namespace {

constexpr std::string_view asset_suffix = ".dfxa";
constexpr std::string_view digest_suffix = ".dfxa.digest";

}  // namespace

void OrphanSearch::claim_project(Sources& sources) {
    std::vector<Path> folders = sources.project().source_roots;
    folders.push_back(sources.project().root);
    for (const Path& source : find_sources(disk_, folders)) claim(sources, source);
}

void OrphanSearch::claim(Sources& sources, const Path& source) {
    if (file_kind(source.native()) != FileKind::System) return;
    const std::string path = declared_path(*sources.read(source).text);
    if (!path.empty()) claims_[path].insert(path);
    if (path.empty() && nameless_.empty()) nameless_ = source;
}

void OrphanSearch::list_outputs(const Path& folder, const std::string& prefix, std::set<Path>& visited,
                                std::set<std::string>& found) const {
    if (!visited.insert(disk_.resolve(folder)).second) return;
    for (const Disk::Entry& entry : disk_.list(folder)) {
        if (entry.kind == EntryKind::Folder) {
            if (!Outputs::has_been_written(disk_, folder / entry.name))
                list_outputs(folder / entry.name, prefix + entry.name + '/', visited, found);
        } else if (entry.name.ends_with(asset_suffix) || entry.name.ends_with(digest_suffix)) {
            found.insert(prefix + entry.name);
        }
    }
}

std::vector<Path> OrphanSearch::orphans(const Path& out_folder) const {
    if (!nameless_.empty()) return {};
    std::set<Path> visited;
    std::set<std::string> found;
    list_outputs(out_folder, "/", visited, found);

    const auto has_asset = [&](const std::string& path) { return found.contains(path + std::string(asset_suffix)); };
    std::vector<Path> orphans;
    for (const std::string& file : found) {
        const std::string path = file.substr(0, file.rfind(asset_suffix));
        if (file.ends_with(digest_suffix) && has_asset(path)) continue;
        // Where the file system ignores case, another spelling is the same file. Only seeing both shows that it is not.
        const auto claim = claims_.find(path);
        if (claim == claims_.end() || (!claim->second.contains(path) && std::ranges::all_of(claim->second, has_asset)))
            orphans.push_back(out_folder / file.substr(1));
    }
    return orphans;
}

}  // namespace dfx
