#pragma once

#include <atomic>
#include <span>
#include <thread>
#include <vector>

namespace dfx::runtime {

/// The threads that a step may use. A game can put its own job system behind this.
class Jobs {
public:
    using Task = void (*)(void* context, unsigned part);

    virtual ~Jobs() = default;

    /// The number of parts into which work is split.
    [[nodiscard]] virtual unsigned parts() const = 0;
    /// Calls the task once for each part, in any order or all at once, and returns when all are done.
    virtual void run(Task task, void* context) = 0;
};

/// Asks at once for memory that another core has read and this one is about to write, so that the waits overlap.
template <class Item>
void claim_cache_lines(std::span<Item> items) {
    constexpr std::size_t line = 64;
    for (std::size_t i = 0; i < items.size(); i += line / sizeof(Item)) __builtin_prefetch(&items[i], 1);
}

/// Jobs on threads of its own and the caller's.
class ThreadPool final : public Jobs {
public:
    /// `threads` counts the caller's, and is at least 1.
    explicit ThreadPool(unsigned threads);
    ~ThreadPool() override;
    ThreadPool(const ThreadPool&) = delete;
    ThreadPool& operator=(const ThreadPool&) = delete;

    [[nodiscard]] unsigned parts() const override { return static_cast<unsigned>(threads_.size()) + 1; }
    void run(Task task, void* context) override;

private:
    std::atomic<unsigned> started_ = 0;   ///< the number of runs
    std::atomic<unsigned> finished_ = 0;  ///< the parts that the pool's threads have done, over all runs
    Task task_ = nullptr;                 ///< null tells the threads to end
    void* context_ = nullptr;
    std::vector<std::jthread> threads_;
};

}  // namespace dfx::runtime
