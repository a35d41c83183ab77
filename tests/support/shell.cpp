#include "tests/support/shell.h"

#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <system_error>

#include "compiler/source/disk.h"
#include "tests/support/bundle.h"

namespace dfx::test {
namespace {

bool redirect(int stream, const char* file, int mode) {
    return ::dup2(::open(file, mode | O_CLOEXEC), stream) >= 0;
}

template <class Resource>
bool cap(Resource resource, rlim_t most) {
    const rlimit limit{most, most};
    return most == RLIM_INFINITY || ::setrlimit(resource, &limit) == 0;
}

// A sanitizer reserves terabytes of addresses, and slows a program many times over.
bool cap_resources(const Caps& caps) {
    return DFX_SANITIZED != 0 || (cap(RLIMIT_AS, caps.memory_bytes) && cap(RLIMIT_CPU, caps.cpu_seconds));
}

}  // namespace

Scratch::Scratch() {
    std::string name = std::filesystem::temp_directory_path() / "dfx-test-XXXXXX";
    if (::mkdtemp(name.data()) == nullptr) throw std::system_error(errno, std::generic_category(), name);
    root_ = std::filesystem::canonical(name);
    work_ = root_ / "work";
    std::filesystem::create_directory(work_);
}

Scratch::~Scratch() {
    std::error_code ignored;
    std::filesystem::remove_all(root_, ignored);
}

void Scratch::put(const Path& file, std::string_view text) const {
    system_disk().write(work_ / file, {&text, 1});
}

std::string Scratch::get(const Path& file) const {
    return system_disk().kind(work_ / file) == EntryKind::File ? read_file(work_ / file) : "";
}

Outcome Scratch::run(const std::string& command) const {
    return wait(spawn({"/bin/sh", "-c", "PATH='" DFX_BINARY_DIR "':$PATH\n" + command},
                      {.memory_bytes = RLIM_INFINITY, .cpu_seconds = RLIM_INFINITY}));
}

Scratch::Running Scratch::start(std::vector<std::string> arguments, const Caps& caps) const {
    arguments.insert(arguments.begin(), DFX_BINARY_DIR "/dfx");
    return spawn(std::move(arguments), caps);
}

Scratch::Running Scratch::spawn(std::vector<std::string> command, const Caps& caps) const {
    std::vector<char*> pointers(command.size() + 1);
    for (std::size_t i = 0; i < command.size(); ++i) pointers[i] = command[i].data();
    static std::atomic<int> runs = 0;
    const std::string log = root_ / std::to_string(++runs);
    const std::string out = log + ".out";
    const std::string err = log + ".err";
    for (const std::string& file : {out, err}) system_disk().write(file, {});

    const pid_t id = ::fork();
    if (id < 0) throw std::system_error(errno, std::generic_category(), "fork");
    if (id > 0) return {id, out, err};
    if (::chdir(work_.c_str()) == 0 && redirect(STDIN_FILENO, "/dev/null", O_RDONLY) &&
        redirect(STDOUT_FILENO, out.c_str(), O_WRONLY) && redirect(STDERR_FILENO, err.c_str(), O_WRONLY) &&
        cap_resources(caps) && cap(RLIMIT_FSIZE, caps.file_bytes) && cap(RLIMIT_CORE, 0) &&
        std::signal(SIGXFSZ, SIG_IGN) != SIG_ERR) {
        ::execv(pointers[0], pointers.data());
    }
    ::_exit(127);
}

Outcome Scratch::wait(const Running& running) {
    int status = 0;
    if (::waitpid(running.id, &status, 0) < 0) throw std::system_error(errno, std::generic_category(), "waitpid");
    return {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status), read_file(running.out_file),
            read_file(running.err_file)};
}

}  // namespace dfx::test
