#pragma once

#include <sys/types.h>

#include <cstdio>
#include <string>
#include <vector>

namespace dfx::bench {

using Command = std::vector<std::string>;

/// A running program, with pipes to its standard input and from its standard output. It is stopped if not awaited.
class Child {
public:
    enum class Errors : bool { Dropped, InOutput };
    struct Ending {
        int exit_code = -1;  ///< -1 if a signal ended it
        double peak_bytes = 0;
    };

    explicit Child(Command command, Errors errors = Errors::Dropped);
    Child(const Child&) = delete;
    Child& operator=(const Child&) = delete;
    ~Child();

    [[nodiscard]] pid_t id() const { return id_; }
    [[nodiscard]] std::FILE* input() const { return input_; }
    [[nodiscard]] std::FILE* output() const { return output_; }
    void close_input();
    /// Throws if the output ends first.
    std::string read_line();
    std::string read_to_end();
    Ending wait();

private:
    pid_t id_ = 0;
    std::FILE *input_ = nullptr, *output_ = nullptr;
};

}  // namespace dfx::bench
