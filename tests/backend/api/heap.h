#pragma once

#include <atomic>
#include <cstdlib>

#include "dfx.h"
#include "tests/backend/global_heap/counts.h"

namespace dfx::test {

/// Counts, and refuses the allocation with one number.
struct Heap {
    std::atomic<long> allocations = 0;
    std::atomic<long> bytes_held = 0;
    long refused = -1;

    dfx_allocator allocator() {
        return {[](void* user, std::size_t size, std::size_t alignment) -> void* {
                    Heap& heap = *static_cast<Heap*>(user);
                    if (heap.allocations++ == heap.refused) return nullptr;
                    heap.bytes_held += static_cast<long>(size);
                    return allocate_aligned(size, alignment);
                },
                [](void* user, void* memory, std::size_t size, std::size_t /*alignment*/) {
                    static_cast<Heap*>(user)->bytes_held -= static_cast<long>(size);
                    std::free(memory);
                },
                this};
    }
};

}  // namespace dfx::test
