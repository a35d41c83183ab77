#pragma once

#include <map>

#include "backend/build/forwarding_disk.h"

namespace dfx {

/// A disk as it would be if some texts in memory were saved. Writing goes to the disk below.
class OverlayDisk final : public ForwardingDisk {
public:
    explicit OverlayDisk(Disk& disk) : ForwardingDisk(disk) {}

    /// Neither may overlap another call.
    void put(const Path& file, Bytes text) { files_.insert_or_assign(file, std::move(text)); }
    void drop(const Path& file) { files_.erase(file); }

    [[nodiscard]] EntryKind kind(const Path& path) override;
    [[nodiscard]] std::vector<Entry> list(const Path& folder) override;
    [[nodiscard]] std::optional<Bytes> read(const Path& file, std::size_t limit) override;

private:
    std::map<Path, Bytes> files_;
};

}  // namespace dfx
