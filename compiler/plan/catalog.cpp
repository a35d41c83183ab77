#include "compiler/plan/catalog.h"

#include <algorithm>

#include "compiler/library/library.h"
#include "compiler/plan/module.h"
#include "compiler/syntax/parser.h"

namespace dfx {
namespace {

using syntax::DocumentKind;

constexpr std::string_view stock_root = "/Niagara/";

/// A stock file's folder tells its kind, so that finding one parses nothing.
DocumentKind stock_kind(std::string_view path) {
    if (path.starts_with("/Niagara/Modules/")) return DocumentKind::Module;
    return path.starts_with("/Niagara/DynamicInputs/") ? DocumentKind::DynamicInput : DocumentKind::Library;
}

DocumentKind declared_kind(const SourceFile& file) {
    syntax::TextPool pool;
    return syntax::parse_header(file, pool).value_or(syntax::Header{}).kind;
}

const Script& stock_script(const StockFile& stock) {
    struct Lazy {
        std::once_flag once;
        const Script* script = nullptr;
    };
    // Never freed: taking the modules apart at exit would cost a build as much as reading them.
    static auto* const scripts = new Lazy[stock_files().size()];
    Lazy& lazy = scripts[&stock - stock_files().data()];
    std::call_once(lazy.once, [&] {
        auto file = std::make_shared<const SourceFile>(std::string(stock.path) + ".dfm", Bytes{stock.text});
        lazy.script =
            new Script(std::string(stock.path), stock_kind(stock.path), std::move(file), false, find_stock_script);
    });
    return *lazy.script;
}

bool lies_in(std::string_view path, std::string_view folder) {
    while (folder.ends_with('/')) folder.remove_suffix(1);
    return name_starts_with(path, folder) && path.substr(folder.size()).starts_with('/');
}

/// Exports repeat an asset's name after a dot.
std::string_view without_object_name(std::string_view path) {
    const std::string_view last = last_segment(path);
    const std::size_t half = last.size() / 2;
    const bool repeats = path.starts_with('/') && last.size() % 2 == 1 && last[half] == '.' &&
                         same_name(last.substr(0, half), last.substr(half + 1));
    return repeats ? path.substr(0, path.size() - half - 1) : path;
}

}  // namespace

bool answers_to(std::string_view path, std::string_view name) {
    if (name.starts_with('/')) return same_name(path, name);
    return path.size() > name.size() && path[path.size() - name.size() - 1] == '/' && name_ends_with(path, name);
}

const Script* find_stock_script(std::string_view path) {
    const std::vector<const Script*> found =
        path.starts_with('/') ? Catalog::stock_matches(path) : std::vector<const Script*>{};
    return found.empty() ? nullptr : found[0];
}

std::string_view canonical_name(const Script& script) {
    const std::string_view path = script.path();
    if (!script.is_stock()) return path;
    std::size_t slash = path.rfind('/');
    if (script.module().setting("AmbiguousUpstream") != nullptr) slash = path.rfind('/', slash - 1);
    const auto is_shared = [&] {
        return std::ranges::count_if(
                   stock_files(), [&](const StockFile& file) { return file.path.ends_with(path.substr(slash)); }) > 1;
    };
    while (is_shared()) slash = path.rfind('/', slash - 1);
    return path.substr(slash + 1);
}

std::vector<const Script*> Catalog::stock_matches(std::string_view name) {
    name = without_object_name(name);
    std::vector<const Script*> found;
    for (const StockFile& file : stock_files()) {
        if (answers_to(file.path, name)) found.push_back(&stock_script(file));
    }
    return found;
}

bool Catalog::could_be_in_project(std::string_view name, std::span<const std::string> folders) {
    const auto is_outside_stock = [](std::string_view path) { return !name_starts_with(path, stock_root); };
    return name.starts_with('/') ? is_outside_stock(name) : std::ranges::any_of(folders, is_outside_stock);
}

std::vector<const Script*> Catalog::project_matches(std::string_view name, std::span<const std::string> folders) {
    std::vector<const Script*> found;
    if (!could_be_in_project(name, folders)) return found;
    scan();
    name = without_object_name(name);
    const auto namesakes = by_last_segment_.find(last_segment(name));
    if (namesakes == by_last_segment_.end()) return found;
    for (const Script* script : namesakes->second) {
        const auto holds_it = [&](std::string_view folder) { return lies_in(script->path(), folder); };
        if (answers_to(script->path(), name) && (name.starts_with('/') || std::ranges::any_of(folders, holds_it)))
            found.push_back(script);
    }
    return found;
}

std::vector<const SourceFile*> Catalog::emitters(std::string_view path) {
    scan();
    const auto found = emitters_.find(without_object_name(path));
    return found == emitters_.end() ? std::vector<const SourceFile*>{} : found->second;
}

std::vector<const Script*> Catalog::all_scripts() {
    scan();
    std::vector<const Script*> all;
    for (const StockFile& file : stock_files()) all.push_back(&stock_script(file));
    for (const Script& script : scripts_) all.push_back(&script);
    std::ranges::stable_sort(std::span(all).last(scripts_.size()), {}, &Script::path);
    return all;
}

Script::FindLibrary Catalog::library_finder() {
    return [this](std::string_view path) {
        const std::vector<const Script*> found = project_matches(path, {});
        return found.size() == 1 ? found[0] : find_stock_script(path);
    };
}

std::unique_ptr<Script> Catalog::open(const SourceFile& file) {
    return std::make_unique<Script>("", declared_kind(file), file.shared_from_this(), portable_, library_finder());
}

void Catalog::scan() {
    std::call_once(scanned_, [this] {
        for (const Path& path : sources_.all()) {
            const FileKind kind = file_kind(path.native());
            if (kind == FileKind::System) continue;
            const std::shared_ptr<const SourceFile>& file = sources_.read(path).text;
            std::string content = declared_path(*file);
            if (content.empty() || name_starts_with(content, stock_root)) continue;
            if (kind == FileKind::Emitter) {
                emitters_[content].push_back(file.get());
            } else if (const DocumentKind declared = declared_kind(*file); declared >= DocumentKind::Module) {
                const Script& script =
                    scripts_.emplace_back(std::move(content), declared, file, portable_, library_finder());
                by_last_segment_[last_segment(script.path())].push_back(&script);
            }
        }
    });
}

}  // namespace dfx
