#pragma once

#include <functional>
#include <string>

#include "tests/support/project.h"

/// The fault tests' project, and a disk that lets a test step into any operation.
namespace dfx::test {

/// Passes everything on to another disk, after telling the test. A hook that throws makes the operation fail.
class HookedDisk final : public Disk {
public:
    enum class Operation : std::uint8_t { Kind, List, Resolve, Read, Write, Rename, Remove, Lock };
    using Hook = std::function<void(Operation, const Path&)>;

    HookedDisk(Disk& inner, Hook hook) : inner_(inner), hook_(std::move(hook)) {}

    EntryKind kind(const Path& path) override;
    std::vector<Entry> list(const Path& folder) override;
    Path resolve(const Path& path) override;
    std::optional<Bytes> read(const Path& file, std::size_t limit) override;
    /// Asks twice: before it starts, and with half of the file written.
    void write(const Path& file, std::span<const std::string_view> pieces) override;
    void rename(const Path& from, const Path& to) override;
    void remove(const Path& file) override;
    std::shared_ptr<void> lock(const Path& file, std::uint32_t key) override;

private:
    /// For the operations that report failure by finding nothing.
    [[nodiscard]] bool allows(Operation operation, const Path& path) const;

    Disk& inner_;
    Hook hook_;
};

/// A system in `fx/` that has a parent, a base emitter, a module, and a library behind that module.
class Rig : public Project {
public:
    static inline const Path source = "fx/sparks.dfs";
    static inline const Path asset = root / "dfx-out/Game/Sparks.dfxa";
    static inline const Path digest = root / "dfx-out/Game/Sparks.dfxa.digest";

    Rig();

    Report rebuild() { return build(source); }
    Report rebuild_through(const HookedDisk::Hook& hook, const BuildOptions& options = {.incremental = true});

    /// Expects the outputs on disk to be those of a full build of the sources as they now are.
    void expect_right();
    /// Rebuilds, and expects that mode, the right outputs and the diagnostics of a full build.
    Report expect_rebuild(Report::Mode mode);
    /// Expects a full build for that reason, after which an edit is incremental again.
    void expect_fallback(Fallback reason);

    /// Changes a literal to one that it has not had before.
    void edit_value();

private:
    int value_ = 10;
};

}  // namespace dfx::test
