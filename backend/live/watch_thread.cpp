#include "backend/live/watch_thread.h"

namespace dfx::live {

WatchThread::WatchThread(WatchOptions options, WatchListener listener, std::function<void(const std::string&)> stopped)
    : stopped_(std::move(stopped)),
      watcher_(std::move(options), std::move(listener), outputs_),
      thread_([this](const std::stop_token& stop) { run(stop); }) {}

WatchThread::~WatchThread() {
    thread_.request_stop();
    watcher_.interrupt();
}

Bytes WatchThread::output(const Path& file) {
    return outputs_.read(file, asset::largest_size).value_or(Bytes{});
}

void WatchThread::rebuild(const Path& source) {
    const std::lock_guard lock(mutex_);
    to_rebuild_.insert(source);
    watcher_.interrupt();
}

void WatchThread::run(const std::stop_token& stop) {
    const auto take_requests = [this] {
        const std::lock_guard lock(mutex_);
        return std::exchange(to_rebuild_, {});
    };
    try {
        while (!stop.stop_requested()) {
            watcher_.run();
            for (const Path& source : take_requests()) watcher_.rebuild(source);
        }
    } catch (const std::exception& error) {
        stopped_(error.what());
    }
}

}  // namespace dfx::live
