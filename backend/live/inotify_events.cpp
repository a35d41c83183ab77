#include <poll.h>
#include <sys/eventfd.h>
#include <sys/inotify.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstring>
#include <map>
#include <system_error>

#include "backend/live/file_events.h"

namespace dfx::live {
namespace {

/// IN_MODIFY too, for writers that keep the file open; IN_ATTRIB, for a file that becomes readable.
constexpr std::uint32_t wanted = IN_CREATE | IN_MODIFY | IN_CLOSE_WRITE | IN_ATTRIB | IN_MOVE | IN_DELETE |
                                 IN_DELETE_SELF | IN_MOVE_SELF | IN_ONLYDIR | IN_EXCL_UNLINK;

class InotifyEvents final : public FileEvents {
public:
    ~InotifyEvents() override {
        ::close(inotify_);
        ::close(wake_);
    }

    bool watch(const Path& folder) override {
        if (inotify_ < 0) inotify_ = ::inotify_init1(IN_NONBLOCK | IN_CLOEXEC);
        if (inotify_ < 0)
            throw std::system_error(errno, std::generic_category(),
                                    "inotify is used up (raise fs.inotify.max_user_instances)");
        const int watch = ::inotify_add_watch(inotify_, folder.c_str(), wanted);
        if (watch < 0 && (errno == ENOSPC || errno == ENOMEM)) {
            throw std::system_error(std::make_error_code(std::errc::not_enough_memory),
                                    "no watch is left (raise fs.inotify.max_user_watches)");
        }
        if (watch < 0) return false;
        watches_[watch].folders.insert(folder);
        watch_above(folder);
        return true;
    }

    void begin_renewal() override {
        for (auto& [number, watch] : watches_) watch = {};
        above_.clear();
    }

    void drop_unrenewed() override {
        std::erase_if(watches_, [this](const auto& entry) {
            const bool is_unwanted = entry.second.folders.empty() && !entry.second.is_above;
            if (is_unwanted) ::inotify_rm_watch(inotify_, entry.first);
            return is_unwanted;
        });
    }

    Batch wait(std::chrono::milliseconds longest) override {
        std::array<pollfd, 2> sources{{{inotify_, POLLIN, 0}, {wake_, POLLIN, 0}}};
        Batch batch;
        if (::poll(sources.data(), sources.size(), static_cast<int>(longest.count())) <= 0) return batch;
        if (eventfd_t count = 0; sources[1].revents != 0) ::eventfd_read(wake_, &count);

        // One read a call, so that a storm of events cannot keep the caller from ever building.
        const ssize_t size = sources[0].revents != 0 ? ::read(inotify_, buffer_.data(), buffer_.size()) : 0;
        for (ssize_t at = 0; at < size;) {
            inotify_event event{};
            std::memcpy(&event, buffer_.data() + at, sizeof event);
            const char* name = event.len > 0 ? buffer_.data() + at + sizeof event : nullptr;
            at += static_cast<ssize_t>(sizeof event + event.len);
            batch.lost_events |= (event.mask & IN_Q_OVERFLOW) != 0;
            const auto watch = watches_.find(event.wd);
            if (watch == watches_.end()) continue;
            batch.lost_events |= watch->second.is_above && (event.mask & IN_MOVE_SELF) != 0;
            for (const Path& path : watch->second.folders) batch.paths.insert(name != nullptr ? path / name : path);
            if ((event.mask & IN_IGNORED) != 0) watches_.erase(watch);
        }
        return batch;
    }

    void interrupt() override { ::eventfd_write(wake_, 1); }

private:
    struct Watch {
        /// Links can give one folder several paths, and the system gives it one number.
        std::set<Path> folders;
        bool is_above = false;  ///< a watched folder lies below it
    };

    /// A watch follows its folder, and hears nothing when one further up is renamed, though its path is then another's.
    /// Those are asked for that one event, so a busy one costs nothing. One that cannot be watched is passed over.
    void watch_above(const Path& folder) {
        for (Path at = folder.parent_path(); at.has_relative_path() && above_.insert(at).second;
             at = at.parent_path()) {
            const int watch = ::inotify_add_watch(inotify_, at.c_str(), IN_MOVE_SELF | IN_ONLYDIR | IN_MASK_ADD);
            if (watch >= 0) watches_[watch].is_above = true;
        }
    }

    int inotify_ = -1;
    int wake_ = ::eventfd(0, EFD_NONBLOCK | EFD_CLOEXEC);
    std::map<int, Watch> watches_;
    std::set<Path> above_;
    std::array<char, std::size_t{64} * 1024> buffer_{};
};

}  // namespace

std::unique_ptr<FileEvents> system_file_events() {
    return std::make_unique<InotifyEvents>();
}

}  // namespace dfx::live
