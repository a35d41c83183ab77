#include "backend/live/api/text_compiler.h"

#include "backend/build/log.h"
#include "compiler/plan/graph.h"

namespace dfx::live {

TextCompiler::TextCompiler(const std::optional<Path>& folder)
    : folder_(folder.value_or("/memory")), disk_(folder ? system_disk() : nothing_) {}

void TextCompiler::put(const Path& file, const std::optional<Bytes>& text) {
    // Modules and emitters are found by a scan, which a new or missing one outdates.
    if (file_kind(file.native()) != FileKind::System && (!text || !texts_.contains(file))) workspace_.reset();
    if (workspace_) workspace_->forget(file);
    if (text) {
        disk_.put(file, texts_[file] = *text);
    } else {
        disk_.drop(file);
        texts_.erase(file);
    }
}

Catalog& TextCompiler::catalog(const Path& file) {
    if (!workspace_) workspace_.emplace(disk_, folder_, std::span(&file, 1), false);
    return workspace_->catalog(file.parent_path(), folder_);
}

Bytes TextCompiler::compile(const Path& file, std::string text) {
    const auto earlier = texts_.find(file);
    const std::optional<Bytes> before = earlier != texts_.end() ? std::optional(earlier->second) : std::nullopt;
    put(file, Bytes::of(std::move(text)));
    const Report report = Builder(outputs_, {.incremental = true}).build({file, &catalog(file)});
    if (report.mode != Report::Mode::Failed) return outputs_.read(report.asset, asset::largest_size).value_or(Bytes{});
    put(file, before);
    throw BuildFailed(render(report.diagnostics, folder_));
}

std::vector<Path> TextCompiler::sources(const Path& file) {
    DependencyGraph graph;
    graph.add(file, catalog(file));
    const std::vector<Path> used_first = graph.in_order();
    return {used_first.rbegin(), used_first.rend()};
}

}  // namespace dfx::live
