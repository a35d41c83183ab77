#include "cli/platform.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <malloc.h>
#include <spawn.h>
#include <sys/mman.h>
#include <unistd.h>

#include <array>
#include <cstdint>
#include <cstdlib>
#include <system_error>

namespace dfx::cli {

void flush_to_disk(const Path& file) {
    const int descriptor = ::open(file.c_str(), O_RDONLY | O_CLOEXEC);
    const int error = descriptor < 0 || ::fsync(descriptor) != 0 ? errno : 0;
    if (descriptor >= 0) ::close(descriptor);
    if (error != 0) throw std::system_error(error, std::generic_category());
}

Path program_folder() {
    return system_disk().resolve("/proc/self/exe").parent_path();
}

void* load_function(const Path& library, const char* name) {
    void* const loaded = ::dlopen(library.c_str(), RTLD_NOW | RTLD_LOCAL);
    void* const function = loaded != nullptr ? ::dlsym(loaded, name) : nullptr;
    if (function == nullptr) throw std::runtime_error(::dlerror());
    return function;
}

void open_browser(std::string url) {
    if (::isatty(STDOUT_FILENO) == 0 ||
        (std::getenv("DISPLAY") == nullptr && std::getenv("WAYLAND_DISPLAY") == nullptr))
        return;
    std::string opener = "xdg-open";
    const std::array arguments{opener.data(), url.data(), static_cast<char*>(nullptr)};
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO})
        posix_spawn_file_actions_addopen(&files, stream, "/dev/null", O_RDWR, 0);
    // A browser that this starts must neither hold the port nor end with a Ctrl-C.
    posix_spawn_file_actions_addclosefrom_np(&files, STDERR_FILENO + 1);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID);
    posix_spawnp(nullptr, opener.c_str(), &files, &attributes, arguments.data(), environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&files);
}

void prepare_heap() {
#ifdef __GLIBC__
    constexpr int huge_page = 2 << 20;
    // So that the block comes from the heap, and stays in it.
    ::mallopt(M_MMAP_THRESHOLD, 4 * huge_page);
    ::mallopt(M_TRIM_THRESHOLD, 8 * huge_page);
    auto* const block = static_cast<char*>(std::malloc(std::size_t{2} * huge_page));
    if (block == nullptr) return;
    const std::size_t before_page = huge_page - reinterpret_cast<std::uintptr_t>(block) % huge_page;
    ::madvise(block + before_page, huge_page, MADV_HUGEPAGE);
    // What lies before the page stays taken, and untouched.
    [[maybe_unused]] static void* volatile const kept = std::realloc(block, before_page);
#endif
}

}  // namespace dfx::cli
