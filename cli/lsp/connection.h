#pragma once

#include <chrono>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>

namespace dfx::lsp {

/// The protocol's framing, over standard input and output.
class Connection {
public:
    /// The input is not a series of messages, so there is no telling where the next one starts.
    struct Garbled : std::runtime_error {
        using std::runtime_error::runtime_error;
    };

    Connection();

    /// The next message, if all of it comes before input pauses for `patience`; with none, waits for ever.
    [[nodiscard]] std::optional<std::string> receive(std::optional<std::chrono::milliseconds> patience);
    void send(std::string_view message);
    /// The editor has stopped writing or reading.
    [[nodiscard]] bool is_closed() const { return is_closed_; }

private:
    [[nodiscard]] std::optional<std::string> take_message();

    std::string input_;
    std::size_t taken_ = 0;
    bool is_closed_ = false;
};

/// Replaces what JSON forbids but editors send, each by one unit of text so that no column moves: halves of surrogate
/// pairs, and bytes that are not UTF-8.
[[nodiscard]] std::string with_valid_text(std::string message);

}  // namespace dfx::lsp
