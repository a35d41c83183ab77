#include "bench/child.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <system_error>
#include <utility>

namespace dfx::bench {

Child::Child(Command command, Errors errors) {
    std::vector<char*> arguments;
    for (std::string& argument : command) arguments.push_back(argument.data());
    arguments.push_back(nullptr);

    std::array<int, 2> in{};
    std::array<int, 2> out{};
    if (pipe2(in.data(), O_CLOEXEC) != 0 || pipe2(out.data(), O_CLOEXEC) != 0)
        throw std::system_error(errno, std::generic_category(), "pipe");
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, in[0], STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, out[1], STDOUT_FILENO);
    if (errors == Errors::InOutput) {
        posix_spawn_file_actions_adddup2(&actions, out[1], STDERR_FILENO);
    } else {
        posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
    }
    const int error = posix_spawnp(&id_, arguments[0], &actions, nullptr, arguments.data(), environ);
    posix_spawn_file_actions_destroy(&actions);
    close(in[0]);
    close(out[1]);
    if (error != 0) {
        close(in[1]);
        close(out[0]);
        throw std::system_error(error, std::generic_category(), "cannot start " + command[0]);
    }
    input_ = fdopen(in[1], "w");
    output_ = fdopen(out[0], "r");
}

Child::~Child() {
    close_input();
    std::fclose(output_);
    if (id_ == 0) return;
    kill(id_, SIGTERM);
    wait();
}

void Child::close_input() {
    if (input_ != nullptr) std::fclose(std::exchange(input_, nullptr));
}

std::string Child::read_line() {
    std::string line;
    for (int byte = 0; (byte = getc_unlocked(output_)) != '\n';) {
        if (byte == EOF) throw std::runtime_error("a program ended before it answered");
        line += static_cast<char>(byte);
    }
    return line;
}

std::string Child::read_to_end() {
    std::string text;
    std::array<char, BUFSIZ> block{};
    while (const std::size_t size = std::fread(block.data(), 1, block.size(), output_)) text.append(block.data(), size);
    return text;
}

Child::Ending Child::wait() {
    int status = 0;
    rusage usage{};
    const bool has_exited = wait4(std::exchange(id_, 0), &status, 0, &usage) > 0 && WIFEXITED(status);
    return {has_exited ? WEXITSTATUS(status) : -1, 1024.0 * static_cast<double>(usage.ru_maxrss)};
}

}  // namespace dfx::bench
