#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>
#include <new>
#include <span>
#include <type_traits>

#include "backend/runtime/words.h"

namespace dfx::draw {

/// A growing array that, unlike a vector, does not write the elements that it adds. Its size fits 32 bits.
template <class T>
class Buffer {
    static_assert(std::is_trivial_v<T> && sizeof(T) % sizeof(runtime::Word) == 0);

public:
    explicit Buffer(std::pmr::memory_resource* memory) : memory_(memory) {}

    [[nodiscard]] T* data() const { return reinterpret_cast<T*>(words_.data()); }
    [[nodiscard]] std::uint32_t size() const { return size_; }
    [[nodiscard]] std::span<T> span() const { return {data(), size_}; }

    /// Adds elements and returns the first of them. A vector's worth of words after the last may be used too.
    T* extend(std::size_t count) {
        const std::size_t size = size_ + count;
        if (size > std::numeric_limits<std::uint32_t>::max()) throw std::bad_alloc();
        if (size * width + runtime::vector_lanes > words_.size()) {
            runtime::WordBuffer words((size + size / 2) * width + runtime::vector_lanes, memory_);
            std::copy_n(words_.data(), size_ * width, words.data());
            words_ = std::move(words);
        }
        size_ = static_cast<std::uint32_t>(size);
        return data() + size - count;
    }

    void push(const T& element) { *extend(1) = element; }
    void truncate(std::size_t size) { size_ = static_cast<std::uint32_t>(std::min<std::size_t>(size, size_)); }
    void clear() { size_ = 0; }

private:
    // NOLINTNEXTLINE(bugprone-sizeof-expression): T may itself be a word
    static constexpr std::size_t width = sizeof(T) / sizeof(runtime::Word);

    std::pmr::memory_resource* memory_;
    runtime::WordBuffer words_;
    std::uint32_t size_ = 0;
};

}  // namespace dfx::draw
