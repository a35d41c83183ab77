#include "backend/runtime/jobs.h"

#include <system_error>

namespace dfx::runtime {
namespace {

/// Waking a thread takes as long as updating 50,000 particles, so this polls for a while before it sleeps.
void wait_for(const std::atomic<unsigned>& counter, unsigned wanted) {
    constexpr int polls = 1000;
    for (int i = 0; i < polls && counter != wanted; ++i) std::this_thread::yield();
    for (unsigned seen = counter; seen != wanted; seen = counter) counter.wait(seen);
}

void advance(std::atomic<unsigned>& counter) {
    ++counter;
    counter.notify_all();
}

}  // namespace

ThreadPool::ThreadPool(unsigned threads) {
    threads_.reserve(threads);
    try {
        while (parts() < threads) {
            threads_.emplace_back([this, part = parts() - 1] {
                for (unsigned run = 1;; ++run) {
                    wait_for(started_, run);
                    if (task_ == nullptr) return;
                    task_(context_, part);
                    advance(finished_);
                }
            });
        }
    } catch (const std::system_error&) {
        // Fewer threads give the same results.
    }
}

ThreadPool::~ThreadPool() {
    task_ = nullptr;
    advance(started_);
}

void ThreadPool::run(Task task, void* context) {
    task_ = task;
    context_ = context;
    advance(started_);
    task(context, parts() - 1);  // the last particles, among which this thread goes on to give birth
    wait_for(finished_, started_ * (parts() - 1));
}

}  // namespace dfx::runtime
