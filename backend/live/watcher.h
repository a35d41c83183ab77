#pragma once

#include <chrono>
#include <functional>
#include <map>
#include <memory>

#include "backend/build/builder.h"
#include "backend/live/watched_disk.h"

namespace dfx::live {

struct WatchOptions {
    Path working_folder;
    std::vector<Path> paths;  ///< files or folders; none means the project
    BuildOptions build{.incremental = true};
    bool portable = false;
    /// Shell patterns over a source's path within its project, where `*` also matches `/`. They choose what is built,
    /// not what it may use.
    std::vector<std::string> include, exclude;
    /// Everything is looked at again this often, for file systems that send no events.
    std::chrono::milliseconds rescan_period = std::chrono::seconds(30);
};

/// Each is called on the thread that calls `Watcher::run`, or on a builder's while that thread waits, one at a time.
struct WatchListener {
    /// A source was built or checked.
    std::function<void(const Report&)> built = [](const Report&) {};
    /// A source is gone, or now has another output. Its old asset, if it had one, is left in place.
    std::function<void(const Path& source, const Path& orphan)> removed = [](const Path&, const Path&) {};
    /// A texture or mesh that a system names has changed, come or gone.
    std::function<void(const NamedFile&)> replaced = [](const NamedFile&) {};
    /// The configuration's problems, when they change.
    std::function<void(const Diagnostics&)> configured = [](const Diagnostics&) {};
    /// Something about watching itself, in words.
    std::function<void(const std::string&)> notice = [](const std::string&) {};
    /// After the first pass, and after each later one that reported something.
    std::function<void()> settled = [] {};
};

/// Keeps outputs up to date with their sources. Contents decide what is stale; events only say where to look.
///
/// A save of one file is built at once. Only what may be the middle of something waits for a moment of quiet: several
/// files changing together, files and folders coming or going, and the report of a failure.
class Watcher {
public:
    /// Outputs go to `output_disk`. Nothing is read or built until `run`.
    Watcher(WatchOptions options, WatchListener listener, Disk& output_disk = system_disk(),
            std::unique_ptr<FileEvents> events = system_file_events());

    /// Waits until something is due, but no longer than `longest`, and does it. The first call builds all that is
    /// stale.
    void run(std::chrono::milliseconds longest = std::chrono::hours(1));
    /// Makes `run` return soon. Any thread may call it.
    void interrupt() { events_->interrupt(); }
    /// Builds one of the watched sources in full, whatever has changed.
    void rebuild(const Path& source);

    [[nodiscard]] std::size_t source_count() const { return sources_.size(); }
    /// The sources whose last reported build failed.
    [[nodiscard]] std::vector<Path> failing() const;
    [[nodiscard]] bool has_configuration_errors() const { return workspace_ && workspace_->problems().has_errors(); }

private:
    using Clock = std::chrono::steady_clock;

    struct Source {
        Builder::Job job;
        std::string output_key;
        Hash project;  ///< of the project's layout, which decides where names lead
        Inputs inputs;
        std::vector<NamedFile> files;
        Path asset;
        bool is_stale = true, is_failing = false;
        bool awaits_disk = false;  ///< its output could not be written, which no event will say is mended
        std::optional<Report> held_failure;
    };

    /// Files that have changed, and the names under which others may have used them.
    struct Changes : Inputs {
        void add(const Path& file, const WatchedDisk::Seen& before, const WatchedDisk::Seen& after);
    };

    void note(const FileEvents::Batch& batch);
    [[nodiscard]] Clock::time_point next_deadline() const;
    void refresh_files();
    void rescan();
    void adopt_sources();
    [[nodiscard]] bool is_selected(const Workspace::Item& item) const;
    void build_stale();
    void deliver(Source& source, const Report& report);
    void release_failures();

    WatchOptions options_;
    WatchListener listener_;
    Disk& output_disk_;
    std::unique_ptr<FileEvents> events_;
    WatchedDisk disk_;
    Builder builder_;
    std::optional<Workspace> workspace_;
    std::map<Path, Source> sources_;
    std::string problems_, refusal_;

    std::set<Path> touched_;  ///< files to read again
    std::set<Path> just_built_;
    Changes changes_;
    bool layout_changed_ = false, has_built_ = false, has_news_ = true;
    Clock::time_point first_event_, last_event_, last_build_, last_rescan_;
    std::optional<Clock::time_point> failures_due_;
};

}  // namespace dfx::live
