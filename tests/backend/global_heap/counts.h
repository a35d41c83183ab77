#pragma once

#include <atomic>
#include <cstdlib>

/// A test program with this folder among its sources counts the calls of operator new and delete, and so can see what
/// bypasses the host's allocator.
namespace dfx::test {

inline std::atomic<long> global_allocations = 0;
inline std::atomic<long> global_releases = 0;

/// Not counted. Release it with std::free.
inline void* allocate_aligned(std::size_t size, std::size_t alignment) {
    return std::aligned_alloc(alignment, (size + alignment) / alignment * alignment);
}

}  // namespace dfx::test
