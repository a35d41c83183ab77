#pragma once

#include <exception>
#include <map>
#include <mutex>

#include "backend/build/forwarding_disk.h"
#include "backend/live/file_events.h"

namespace dfx::live {

/// How often to look at everything while some folder has no watch.
inline constexpr std::chrono::milliseconds polling_period{500};

/// The real disk, watching whatever is asked of it before it answers, found or not. So no change can fall between
/// looking and watching, and nothing that a build depends on goes unwatched. A file is read once and then stays as it
/// was until `refresh`.
class WatchedDisk final : public ForwardingDisk {
public:
    /// What a read gave.
    struct Seen {
        std::optional<Bytes> bytes;  ///< nothing if the file is missing or unreadable
        std::exception_ptr failure;

        [[nodiscard]] bool operator==(const Seen& other) const;
    };
    using Files = std::map<Path, Seen>;

    WatchedDisk(Disk& disk, FileEvents& events) : ForwardingDisk(disk), events_(events) {}

    /// Forgets everything, and returns the files that had been read. Until the next call, folders above `projects` are
    /// watched only where a project is missing, and `outputs` are not looked into.
    Files restart(std::vector<Path> projects, std::vector<Path> outputs);
    /// Drops the watches that have not been asked for since `restart`.
    void drop_old_watches();
    /// Why the system refused a watch since `restart`; empty if it has not.
    [[nodiscard]] const std::string& refusal() const { return refusal_; }

    [[nodiscard]] const Files& files() const { return files_; }
    /// As `read`, without throwing.
    [[nodiscard]] const Seen& seen(const Path& file);
    /// Reads a file of `files` again, and returns what it was before.
    Seen refresh(const Path& file);

    /// The files of `files` that an event at this path may have changed: itself, and links that lead through it.
    [[nodiscard]] std::vector<Path> files_at(const Path& path) const;
    /// Whether an event at this path may have changed an answer other than a file's contents.
    [[nodiscard]] bool changes_layout(const Path& path) const;

    [[nodiscard]] EntryKind kind(const Path& path) override;
    [[nodiscard]] std::vector<Entry> list(const Path& folder) override;
    [[nodiscard]] std::optional<Bytes> read(const Path& file, std::size_t limit) override;

private:
    bool watch(const Path& folder);
    void follow(const Path& folder);
    [[nodiscard]] Seen look(const Path& file);
    [[nodiscard]] bool is_above_projects(const Path& folder) const;

    FileEvents& events_;
    std::vector<Path> projects_, outputs_;
    std::string refusal_;
    std::mutex mutex_;
    Files files_;
    std::map<Path, bool> watched_;     ///< each folder tried, and whether it was there
    std::map<Path, EntryKind> kinds_;  ///< each path asked about, and the answer
    std::set<Path> listed_;
    std::map<Path, std::set<Path>> links_;  ///< from a link's target to the file that was read through it
};

}  // namespace dfx::live
