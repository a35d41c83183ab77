#include "backend/build/memory_disk.h"

#include <system_error>

namespace dfx {
namespace {

/// What the paths of everything inside the folder start with.
std::string prefix_of(const Path& folder) {
    return (folder / "").native();
}

[[noreturn]] void fail(std::errc error, const Path& path) {
    throw std::system_error(std::make_error_code(error), "'" + path.string() + "'");
}

}  // namespace

void MemoryDisk::put(const Path& file, std::string contents) {
    const std::lock_guard lock(mutex_);
    files_.insert_or_assign(file.native(), Bytes::of(std::move(contents)));
}

EntryKind MemoryDisk::kind(const Path& path) {
    const std::lock_guard lock(mutex_);
    if (files_.contains(path.native())) return EntryKind::File;
    const std::string prefix = prefix_of(path);
    const auto next = files_.lower_bound(prefix);
    return next != files_.end() && next->first.starts_with(prefix) ? EntryKind::Folder : EntryKind::Missing;
}

std::vector<Disk::Entry> MemoryDisk::list(const Path& folder) {
    const std::lock_guard lock(mutex_);
    const std::string prefix = prefix_of(folder);
    std::vector<Entry> entries;
    for (auto file = files_.lower_bound(prefix); file != files_.end() && file->first.starts_with(prefix); ++file) {
        const std::size_t slash = file->first.find('/', prefix.size());
        std::string name = file->first.substr(prefix.size(), slash - prefix.size());
        if (entries.empty() || entries.back().name != name)
            entries.push_back({std::move(name), slash == std::string::npos ? EntryKind::File : EntryKind::Folder});
    }
    return entries;
}

std::optional<Bytes> MemoryDisk::read(const Path& file, std::size_t limit) {
    const std::lock_guard lock(mutex_);
    const auto found = files_.find(file.native());
    if (found == files_.end()) return std::nullopt;
    if (found->second.view.size() > limit) fail(std::errc::file_too_large, file);
    return found->second;
}

void MemoryDisk::write(const Path& file, std::span<const std::string_view> pieces) {
    put(file, joined(pieces));
}

void MemoryDisk::rename(const Path& from, const Path& to) {
    const std::lock_guard lock(mutex_);
    auto moved = files_.extract(from.native());
    if (!moved) fail(std::errc::no_such_file_or_directory, from);
    files_.insert_or_assign(to.native(), std::move(moved.mapped()));
}

void MemoryDisk::remove(const Path& file) {
    const std::lock_guard lock(mutex_);
    files_.erase(file.native());
}

std::shared_ptr<void> MemoryDisk::lock(const Path& /*file*/, std::uint32_t key) {
    std::unique_lock guard(mutex_);
    std::mutex& wanted = locks_[key];
    guard.unlock();
    return std::make_shared<std::lock_guard<std::mutex>>(wanted);
}

}  // namespace dfx
