#include "tests/support/project.h"

#include <stdexcept>

#include "backend/build/log.h"
#include "tests/support/compile.h"

namespace dfx::test {

std::string Project::get(const Path& file) {
    return std::string(disk.read(root / file, asset::largest_size).value_or(Bytes{}).view);
}

void Project::replace(const Path& file, std::string_view before, std::string_view after) {
    std::string text = get(file);
    const std::size_t at = text.find(before);
    if (at == std::string::npos || at != text.rfind(before))
        throw std::runtime_error("not exactly once: " + std::string(before));
    put(file, text.replace(at, before.size(), after));
}

Report Project::build(const Path& file, const BuildOptions& options, bool portable) {
    const Workspace workspace(disk, root, {&file, 1}, portable);
    return workspace.items().empty() ? Report{.diagnostics = workspace.problems()}
                                     : Builder(disk, options).build(workspace.items()[0]);
}

std::string rendered(const Diagnostics& diagnostics) {
    return render(diagnostics, Project::root);
}

std::string compile(std::string_view system) {
    Project project;
    project.put("test.dfs", std::string(system));
    Report report = project.check("test.dfs");
    if (report.mode == Report::Mode::Failed) throw std::runtime_error(rendered(report.diagnostics));
    return std::move(report.asset_bytes);
}

}  // namespace dfx::test
