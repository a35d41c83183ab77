#pragma once

#include <map>
#include <mutex>

#include "compiler/source/disk.h"

namespace dfx {

/// A disk of files in memory, for building text that is not saved. A folder exists while it holds a file.
class MemoryDisk : public Disk {
public:
    void put(const Path& file, std::string contents);

    [[nodiscard]] EntryKind kind(const Path& path) override;
    [[nodiscard]] std::vector<Entry> list(const Path& folder) override;
    [[nodiscard]] Path resolve(const Path& path) override { return path; }
    [[nodiscard]] std::optional<Bytes> read(const Path& file, std::size_t limit) override;
    void write(const Path& file, std::span<const std::string_view> pieces) override;
    void rename(const Path& from, const Path& to) override;
    void remove(const Path& file) override;
    [[nodiscard]] std::shared_ptr<void> lock(const Path& file, std::uint32_t key) override;

private:
    std::mutex mutex_;
    std::map<std::string, Bytes> files_;
    std::map<std::uint32_t, std::mutex> locks_;
};

}  // namespace dfx
