#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>
#include <vector>

#include "backend/build/builder.h"

/// Plays edit histories incrementally and in full, and compares the results. docs/equivalence.md is the manual.
namespace dfx::equivalence {

/// A history that cannot be played, as opposed to one that shows a difference.
class BadHistory : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// What can happen to a system's outputs between two builds.
enum class Damage : std::uint8_t {
    DeleteAsset,
    DeleteDigest,
    TruncateAsset,
    TruncateDigest,
    CorruptAsset,
    CorruptDigest,
    OlderAsset,  ///< the last one that differed is put back
    OlderDigest,
    OtherOptions,  ///< both are replaced by a stripped build
    FailWrite,     ///< the next write of the asset fails, once
};
inline constexpr std::array<std::string_view, 10> damage_names{
    "delete asset",   "delete digest", "truncate asset", "truncate digest", "corrupt asset",
    "corrupt digest", "older asset",   "older digest",   "other options",   "fail write"};

struct Edit {
    enum class Kind : std::uint8_t { Replace, Create, Delete, Damage };

    Kind kind = Kind::Replace;
    Path file;         ///< absolute; for damage, the system whose outputs suffer it
    std::string find;  ///< occurs exactly once in the file
    std::string text;  ///< what replaces it, or the whole of a created file
    Damage damage{};

    bool operator==(const Edit&) const = default;
};

/// What a step may cost one system.
struct Scope {
    Path system;  ///< empty for each system that no other scope of the step names
    Report::Mode mode = Report::Mode::Unchanged;
    std::string reason;
    std::uint32_t emitters_planned = 0, programs_compiled = 0;  ///< at most
    std::vector<std::string> changes;                           ///< such as "Sparks ParticleSpawn rebuilt"
    std::vector<int> codes;                                     ///< of diagnostics that it must give, ascending
};

/// Some edits, and then a build.
struct Step {
    std::string name;
    std::vector<Edit> edits;
    std::vector<Scope> expected;
};

struct Table {
    std::string name;
    Path fixture;         ///< a system, or a folder of them
    Path working_folder;  ///< decides the project of a fixture that has no project file
    std::vector<Step> steps;
};

inline constexpr std::string_view table_suffix = ".mutations.json";

/// `fixture` stands in if the table names none. Throws BadHistory, which gives the place of the mistake.
[[nodiscard]] Table read_table(Disk& disk, const Path& file, const Path& working_folder, const Path& fixture = {});

/// The fixture and the edits as JSON, for a file in `folder`.
[[nodiscard]] std::string table_text(const Table& table, const Path& folder);

}  // namespace dfx::equivalence
