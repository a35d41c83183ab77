#pragma once

#include <sys/resource.h>
#include <sys/types.h>

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace dfx::test {

struct Outcome {
    int exit_code = 0;  ///< or 128 plus the signal that ended it
    std::string out, err;
};

/// What the system lets one run of dfx use.
struct Caps {
    rlim_t memory_bytes = rlim_t{4} << 30;
    rlim_t cpu_seconds = 60;
    /// Writing past this fails, as on a full disk. The standard streams are files too.
    rlim_t file_bytes = RLIM_INFINITY;
};

/// A new folder on the real disk, removed afterwards, in which the real dfx and shell commands run.
class Scratch {
public:
    struct Running {
        pid_t id;
        std::string out_file, err_file;
    };

    Scratch();
    Scratch(const Scratch&) = delete;
    Scratch& operator=(const Scratch&) = delete;
    ~Scratch();

    [[nodiscard]] const std::filesystem::path& path() const { return work_; }
    void put(const std::filesystem::path& file, std::string_view text) const;
    /// Empty if there is no such file.
    [[nodiscard]] std::string get(const std::filesystem::path& file) const;

    /// Runs a shell command, with `dfx` on the path and no caps.
    Outcome run(const std::string& command) const;

    /// Starts dfx itself, with no shell between, so that a signal reaches it.
    [[nodiscard]] Running start(std::vector<std::string> arguments, const Caps& caps = {}) const;
    static Outcome wait(const Running& running);
    Outcome dfx(std::vector<std::string> arguments, const Caps& caps = {}) const {
        return wait(start(std::move(arguments), caps));
    }

private:
    [[nodiscard]] Running spawn(std::vector<std::string> command, const Caps& caps) const;

    std::filesystem::path root_, work_;
};

}  // namespace dfx::test
