#pragma once

#include "backend/build/builder.h"
#include "backend/build/memory_disk.h"
#include "backend/build/overlay_disk.h"

namespace dfx::live {

/// Holds the compiler's diagnostics.
class BuildFailed : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// Builds texts from memory, incrementally, as if they lay in a folder. Modules stay compiled from one to the next.
class TextCompiler {
public:
    /// With no folder the texts see only each other.
    explicit TextCompiler(const std::optional<Path>& folder);

    [[nodiscard]] const Path& folder() const { return folder_; }

    /// The asset, which is empty for a module or an emitter. Throws BuildFailed, and then forgets the text.
    [[nodiscard]] Bytes compile(const Path& file, std::string text);
    /// The file, then all that it is built from.
    [[nodiscard]] std::vector<Path> sources(const Path& file);
    /// Call it when files of the folder may have changed.
    void forget_files() { workspace_.reset(); }

private:
    void put(const Path& file, const std::optional<Bytes>& text);
    [[nodiscard]] Catalog& catalog(const Path& file);

    Path folder_;
    MemoryDisk nothing_, outputs_;
    OverlayDisk disk_;
    std::map<Path, Bytes> texts_;
    std::optional<Workspace> workspace_;
};

}  // namespace dfx::live
