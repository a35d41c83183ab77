#include <cstddef>
#include <new>

#include "tests/backend/global_heap/counts.h"

namespace {

void* allocate(std::size_t size, std::size_t alignment = alignof(std::max_align_t)) {
    ++dfx::test::global_allocations;
    return dfx::test::allocate_aligned(size, alignment);
}

void* or_throw(void* memory) {
    return memory != nullptr ? memory : throw std::bad_alloc();
}

void release(void* memory) {
    if (memory != nullptr) ++dfx::test::global_releases;
    std::free(memory);
}

}  // namespace

// The array forms call these.
void* operator new(std::size_t size) {
    return or_throw(allocate(size));
}
void* operator new(std::size_t size, std::align_val_t alignment) {
    return or_throw(allocate(size, static_cast<std::size_t>(alignment)));
}
void* operator new(std::size_t size, const std::nothrow_t&) noexcept {
    return allocate(size);
}
void operator delete(void* memory) noexcept {
    release(memory);
}
void operator delete(void* memory, std::size_t) noexcept {
    release(memory);
}
void operator delete(void* memory, std::align_val_t) noexcept {
    release(memory);
}
void operator delete(void* memory, std::size_t, std::align_val_t) noexcept {
    release(memory);
}
