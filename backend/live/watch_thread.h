#pragma once

#include <mutex>
#include <thread>

#include "backend/build/memory_disk.h"
#include "backend/live/watcher.h"

namespace dfx::live {

/// Runs a Watcher on a thread of its own, and keeps the outputs in memory. Any thread may call it.
class WatchThread {
public:
    /// The listener is called on that thread, perhaps before this returns. So is `stopped`, with the reason, if
    /// watching cannot go on.
    WatchThread(WatchOptions options, WatchListener listener, std::function<void(const std::string&)> stopped);
    WatchThread(const WatchThread&) = delete;
    WatchThread& operator=(const WatchThread&) = delete;
    ~WatchThread();

    /// The asset or digest that a report names; empty if there is none.
    [[nodiscard]] Bytes output(const Path& file);

    /// Asks for a full build of a source, whatever has changed.
    void rebuild(const Path& source);

private:
    void run(const std::stop_token& stop);

    std::function<void(const std::string&)> stopped_;
    MemoryDisk outputs_;
    Watcher watcher_;
    std::mutex mutex_;
    std::set<Path> to_rebuild_;
    std::jthread thread_;
};

}  // namespace dfx::live
