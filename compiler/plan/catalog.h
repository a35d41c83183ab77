#pragma once

#include <deque>
#include <mutex>
#include <span>
#include <vector>

#include "compiler/plan/script.h"
#include "compiler/source/names.h"
#include "compiler/source/sources.h"

namespace dfx {

/// Whether a written name could mean the content path: with a leading slash it is a whole path, else the tail of one.
[[nodiscard]] bool answers_to(std::string_view path, std::string_view name);

/// A stock script by content path, or null. It is parsed when first used, once in a process.
[[nodiscard]] const Script* find_stock_script(std::string_view path);

/// Finds scripts and emitters by content path. The project is scanned only when a name could lie in it. Safe to share
/// between threads.
class Catalog {
public:
    Catalog(Sources& sources, bool portable) : sources_(sources), portable_(portable) {}

    [[nodiscard]] Sources& sources() const { return sources_; }
    [[nodiscard]] bool portable() const { return portable_; }

    /// The stock scripts of any kind that a written name could mean.
    [[nodiscard]] static std::vector<const Script*> stock_matches(std::string_view name);
    /// The project's scripts that a written name could mean, given a system's `ModulePaths`.
    [[nodiscard]] std::vector<const Script*> project_matches(std::string_view name,
                                                             std::span<const std::string> folders);
    /// Whether `project_matches` has to look at all.
    [[nodiscard]] static bool could_be_in_project(std::string_view name, std::span<const std::string> folders);

    /// The `.dfe` files whose `Root` and `Name` give that path.
    [[nodiscard]] std::vector<const SourceFile*> emitters(std::string_view path);

    /// The stock scripts, then the project's, each in order of path.
    [[nodiscard]] std::vector<const Script*> all_scripts();

    /// A script for a `.dfm` that was named directly, and may lie outside the source roots.
    [[nodiscard]] std::unique_ptr<Script> open(const SourceFile& file);

    /// Reads the headers of the project's modules and emitters, unless that has been done.
    void scan();

private:
    [[nodiscard]] Script::FindLibrary library_finder();

    Sources& sources_;
    bool portable_;
    std::once_flag scanned_;
    std::deque<Script> scripts_;
    NameMap<std::string_view, std::vector<const Script*>> by_last_segment_;
    NameMap<std::string, std::vector<const SourceFile*>> emitters_;
};

/// The shortest name that means this script wherever it is written.
[[nodiscard]] std::string_view canonical_name(const Script& script);

}  // namespace dfx
