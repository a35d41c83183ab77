#pragma once

#include <set>

#include "backend/build/memory_disk.h"
#include "cli/equivalence/table.h"

namespace dfx::equivalence {

/// A scratch copy of a whole disk, made as it is read. Changes stay in memory, so the original is never written, and
/// each file is read from it once, so a save in the middle of a step cannot reach one side only.
class ScratchDisk : public Disk {
public:
    explicit ScratchDisk(Disk& original) : original_(original) {}

    /// The file as the compiler sees it: UTF-8 with LF line ends. Nothing if it is missing.
    [[nodiscard]] std::optional<std::string> text(const Path& file);
    /// The file as it is stored.
    [[nodiscard]] std::optional<std::string> bytes(const Path& file);
    void put(const Path& file, std::string_view contents) { write(file, {&contents, 1}); }

    /// Edits a source; damage is left to the caller. Throws BadHistory if the edit does not fit the file.
    void apply(const Edit& edit);

    /// The next attempt to replace that file fails.
    void fail_once(const Path& file);
    void forget_failures();

    [[nodiscard]] EntryKind kind(const Path& path) override;
    [[nodiscard]] std::vector<Entry> list(const Path& folder) override;
    [[nodiscard]] Path resolve(const Path& path) override { return original_.resolve(path); }
    [[nodiscard]] std::optional<Bytes> read(const Path& file, std::size_t limit) override;
    void write(const Path& file, std::span<const std::string_view> pieces) override;
    void rename(const Path& from, const Path& to) override;
    void remove(const Path& file) override;
    [[nodiscard]] std::shared_ptr<void> lock(const Path& file, std::uint32_t key) override {
        return copy_.lock(file, key);
    }

private:
    Disk& original_;
    MemoryDisk copy_;
    std::recursive_mutex mutex_;
    std::set<std::string> copied_;  ///< files for which `copy_` has the last word, present or not
    std::map<std::string, std::vector<Entry>> listings_;
    std::set<Path> failing_;
};

}  // namespace dfx::equivalence
