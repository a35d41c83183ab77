#pragma once

#include <string>
#include <vector>

#include "backend/build/builder.h"
#include "backend/build/memory_disk.h"

namespace dfx::test {

/// A project in memory. Every build starts afresh from its disk, as a new process would.
class Project {
public:
    static inline const Path root = "/project";

    void put(const Path& file, std::string text) { disk.put(root / file, std::move(text)); }
    /// Empty if there is no such file. The path is absolute or relative to the root.
    [[nodiscard]] std::string get(const Path& file);
    /// Throws unless `before` occurs exactly once.
    void replace(const Path& file, std::string_view before, std::string_view after);

    Report build(const Path& file, const BuildOptions& options = {.incremental = true}, bool portable = false);
    /// A full build in memory.
    Report check(const Path& file, bool portable = false) { return build(file, {.write = false}, portable); }

    MemoryDisk disk;
};

/// Every diagnostic as the terminal shows it.
[[nodiscard]] std::string rendered(const Diagnostics& diagnostics);

}  // namespace dfx::test
