#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "compiler/plan/literals.h"
#include "compiler/source/source_file.h"

namespace dfx::cli::preview {

/// A user parameter as the source on disk has it.
struct Tunable {
    std::string name;  ///< with "User."
    std::int32_t sort_priority;
    /// The system or the Parent whose declaration counts.
    std::shared_ptr<const SourceFile> file;
    Type type;
    /// Nothing if the default is computed, or the type has no literals.
    std::optional<Words> literal;
    /// Of each component; empty if the declaration has no default.
    std::vector<Span> numbers;
    std::uint32_t end_of_name;
};

/// Empty if the system does not parse.
[[nodiscard]] std::vector<Tunable> read_tunables(const Path& system);

/// Replaces those components of the parameter's literal that differ, and no other byte of its file. Returns the file's
/// new hash. Throws std::runtime_error, with the file as it was, unless its text has the hash `seen`.
Hash write_back(const Path& system, std::string_view name, std::span<const std::uint32_t> words, std::string_view seen);

}  // namespace dfx::cli::preview
