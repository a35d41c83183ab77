#pragma once

#include <list>

#include "backend/runtime/api/failure.h"
#include "backend/runtime/reload/reload.h"

namespace dfx::api {

/// The reload events that the host has still to take. They own their words, so they keep no version of an effect alive.
class ReloadLog {
public:
    static constexpr std::size_t max_waiting = 4096;

    explicit ReloadLog(std::pmr::memory_resource* memory) : waiting_(memory), taken_(memory), draft_(memory) {}

    /// Copies an event, whose own outcomes are ignored, but does not raise it yet.
    void draft(const dfx_reload_event& event, const std::pmr::list<runtime::Outcome>& outcomes);
    void raise() noexcept;

    /// The oldest, which lasts until the next call; null if there is none.
    [[nodiscard]] const dfx_reload_event* take() noexcept;

private:
    struct Entry {
        explicit Entry(std::pmr::memory_resource* memory) : outcomes(memory), texts(memory) {}

        dfx_reload_event event{};
        std::pmr::vector<dfx_outcome> outcomes;
        std::pmr::list<std::pmr::string> texts;
    };

    // An entry is spliced from one list to the next, which cannot fail.
    std::pmr::list<Entry> waiting_;
    std::pmr::list<Entry> taken_;
    std::pmr::list<Entry> draft_;
};

}  // namespace dfx::api
