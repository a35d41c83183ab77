#pragma once

#include <chrono>
#include <memory>
#include <set>

#include "compiler/source/disk.h"

namespace dfx::live {

/// Says where to look for changes, never what changed. Reading a file makes no event.
class FileEvents {
public:
    struct Batch {
        /// Entries of watched folders that were written, made, moved or removed, and watched folders that went away.
        std::set<Path> paths;
        bool lost_events = false;
    };

    FileEvents() = default;
    FileEvents(const FileEvents&) = delete;
    FileEvents& operator=(const FileEvents&) = delete;
    virtual ~FileEvents() = default;

    /// Watches the entries of one folder. False if there is no such folder. Throws std::system_error, naming the limit,
    /// if the system has no watch to spare.
    virtual bool watch(const Path& folder) = 0;
    /// Starts a new set of watches. Those not asked for again by `drop_unrenewed` then go.
    virtual void begin_renewal() = 0;
    virtual void drop_unrenewed() = 0;

    /// Returns as soon as there are events, or with none when the time is up or `interrupt` is called.
    [[nodiscard]] virtual Batch wait(std::chrono::milliseconds longest) = 0;
    /// May be called from any thread. It ends the current `wait`, or else the next.
    virtual void interrupt() = 0;
};

/// The operating system's file events.
[[nodiscard]] std::unique_ptr<FileEvents> system_file_events();

}  // namespace dfx::live
