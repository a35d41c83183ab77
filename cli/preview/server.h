#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "cli/preview/gate.h"

namespace dfx::cli::preview {

/// The sending end of a WebSocket.
class Link {
public:
    virtual ~Link() = default;
    virtual void send(std::string message) = 0;
    /// The messages that have not left yet.
    [[nodiscard]] virtual std::size_t backlog() const = 0;
};

/// Serves one WebSocket, and is destroyed when that closes.
class Peer {
public:
    virtual ~Peer() = default;
    virtual void receive(std::string_view message) = 0;
    /// Called once in each period.
    virtual void tick() = 0;
    /// Called after all that is posted.
    virtual void catch_up() = 0;
};

/// HTTP and WebSockets on the loopback address. Everything that it calls runs on the thread that calls `run`.
class Server {
public:
    /// Listens on the port, or with 0 on any. Throws std::runtime_error if it cannot.
    explicit Server(std::uint16_t port);
    Server(const Server&) = delete;
    Server& operator=(const Server&) = delete;
    ~Server();

    [[nodiscard]] const Gate& gate() const;

    /// Any thread may call it.
    void post(std::function<void()> work);

    /// Returns only by an exception from what it calls.
    void run(std::chrono::duration<double> period, std::function<std::unique_ptr<Peer>(Link&)> welcome);

private:
    class Loop;
    std::unique_ptr<Loop> loop_;
};

}  // namespace dfx::cli::preview
