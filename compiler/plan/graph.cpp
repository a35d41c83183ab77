#include "compiler/plan/graph.h"

#include <algorithm>
#include <boost/graph/adjacency_list.hpp>
#include <boost/graph/depth_first_search.hpp>
#include <boost/graph/strong_components.hpp>
#include <numeric>

#include "compiler/plan/module.h"
#include "compiler/plan/system_planner.h"

namespace dfx {
namespace {

/// Vertices are numbered in path order; an edge leads from a file to one that it uses.
struct Numbered {
    explicit Numbered(const std::map<Path, std::set<Path>>& uses) : graph(uses.size()) {
        std::unordered_map<std::string_view, std::size_t> numbers;
        for (const auto& [file, used] : uses) {
            numbers.emplace(file.native(), paths.size());
            paths.push_back(&file);
        }
        for (const auto& [file, used] : uses) {
            for (const Path& other : used) boost::add_edge(numbers[file.native()], numbers[other.native()], graph);
        }
    }

    std::vector<const Path*> paths;
    boost::adjacency_list<> graph;
};

void add_scripts(std::span<const Script* const> scripts, std::set<Path>& used) {
    for (const Script* script : scripts) {
        if (!script->is_stock()) used.insert(script->file().path());
    }
}

std::set<Path> used_by_system(const SourceFile& file, Catalog& catalog) {
    std::set<Path> used;
    SystemPlanner planner(file, catalog);
    if (const std::vector<const SourceFile*> chain = planner.chain(); chain.size() > 1) used.insert(chain[1]->path());
    for (std::size_t i = 0; i < planner.emitter_count(); ++i) {
        if (planner.is_inherited(i)) continue;
        const Span base = planner.emitter_text(i).pieces.back();
        if (file_kind(base.file->path().native()) != FileKind::System) used.insert(base.file->path());
        std::ignore = planner.plan_emitter(i);
    }
    add_scripts(planner.surroundings().scripts_found(), used);
    return used;
}

}  // namespace

void DependencyGraph::add(const Path& file, Catalog& catalog) {
    for (std::vector<Path> pending{file}; !pending.empty();) {
        const auto [entry, is_new] = uses_.try_emplace(std::move(pending.back()));
        pending.pop_back();
        if (!is_new) continue;
        const SourceFile& text = *catalog.sources().read(entry->first).text;
        const FileKind kind = file_kind(entry->first.native());
        if (kind == FileKind::System) entry->second = used_by_system(text, catalog);
        if (kind == FileKind::Module) add_scripts(catalog.open(text)->module().libraries(), entry->second);
        pending.insert(pending.end(), entry->second.begin(), entry->second.end());
    }
}

std::vector<Path> DependencyGraph::in_order() const {
    const Numbered numbered(uses_);
    // Tarjan's algorithm numbers a component after all that it leads to.
    std::vector<std::size_t> component(numbered.paths.size());
    if (!component.empty()) boost::strong_components(numbered.graph, component.data());
    std::vector<std::size_t> numbers(component.size());
    std::iota(numbers.begin(), numbers.end(), 0);
    std::ranges::stable_sort(numbers, {}, [&](std::size_t file) { return component[file]; });
    std::vector<Path> order;
    order.reserve(numbers.size());
    for (const std::size_t file : numbers) order.push_back(*numbered.paths[file]);
    return order;
}

std::map<Path, std::vector<Path>> DependencyGraph::dependants() const {
    const Numbered numbered(uses_);
    std::map<Path, std::vector<Path>> result;
    std::vector<boost::default_color_type> colours(numbered.paths.size());
    for (std::size_t system = 0; system < numbered.paths.size(); ++system) {
        if (file_kind(numbered.paths[system]->native()) != FileKind::System) continue;
        std::vector<std::size_t> reached;
        const auto record = boost::write_property(boost::identity_property_map(), std::back_inserter(reached),
                                                  boost::on_discover_vertex());
        boost::depth_first_visit(numbered.graph, system, boost::make_dfs_visitor(record), colours.data());
        for (const std::size_t file : reached) {
            colours[file] = boost::white_color;
            if (file != system) result[*numbered.paths[file]].push_back(*numbered.paths[system]);
        }
    }
    return result;
}

}  // namespace dfx
