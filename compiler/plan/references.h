#pragma once

#include <compare>
#include <set>
#include <vector>

#include "compiler/plan/catalog.h"
#include "compiler/plan/inputs.h"

namespace dfx {

/// A name by which a system reaches outside its own file. Following these again finds all that the system was made
/// from, without parsing any of it.
struct Reference {
    /// In the order in which they must be followed.
    enum class Kind : std::uint8_t { Parent, From, Inherits, ModulePath, Script };

    Kind kind{};
    /// For Parent and From, the file that says so: 0 for the system, 1 for its parent, and so on.
    std::uint32_t origin = 0;
    std::string_view name;

    auto operator<=>(const Reference&) const = default;
};
using References = std::set<Reference>;

struct Followed {
    std::vector<Span> texts;  ///< the whole of the system's file, then of each that was found
    Hash hash;                ///< changes whenever a build of the system could
};

/// Adds all that it seeks to `inputs`, as planning would.
[[nodiscard]] Followed follow(const SourceFile& system, const References& references, Catalog& catalog, Inputs& inputs);

/// The folder of files that were exported from Unreal. They must have it in their Name too.
inline constexpr std::string_view exports_folder = "Decompiled/";
[[nodiscard]] bool is_export(const SourceFile& file, const Project& project);

}  // namespace dfx
