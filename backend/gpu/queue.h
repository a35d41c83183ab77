#pragma once

#include <deque>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "backend/gpu/device.h"
#include "backend/runtime/words.h"

namespace dfx::gpu {

using runtime::Word;
using Buffer = std::shared_ptr<const dfx_gpu::Buffer>;
using Pipeline = std::shared_ptr<const dfx_gpu::Pipeline>;

/// A word of a buffer, which it does not keep alive.
struct Pointer {
    const dfx_gpu::Buffer* buffer = nullptr;
    std::size_t word = 0;

    [[nodiscard]] Pointer operator+(std::size_t words) const { return {buffer, word + words}; }
    /// 0 with no buffer.
    [[nodiscard]] std::uint64_t address() const {
        return buffer != nullptr ? buffer->address + word * sizeof(Word) : 0;
    }
    [[nodiscard]] Word* mapped() const { return static_cast<Word*>(buffer->mapped) + word; }
};

/// What one run of a shader is told: entries of four words, which start as zeros.
class Table {
public:
    explicit Table(std::size_t entries) : words_(4 * entries) {}

    /// `word` counts from the start of the entry, and may reach into later ones.
    void set(std::size_t entry, std::size_t word, std::initializer_list<std::size_t> numbers) {
        for (const std::size_t number : numbers) words_[4 * entry + word++] = static_cast<Word>(number);
    }
    void set(std::size_t entry, std::size_t word, Pointer pointer) {
        set(entry, word, {pointer.address(), pointer.address() >> 32});
    }

    [[nodiscard]] std::span<const Word> words() const { return words_; }

private:
    std::vector<Word> words_;
};

/// A device's commands and memory. Failures throw runtime::DeviceError.
class Queue {
public:
    /// The host runs at most this many submissions ahead of the device.
    static constexpr std::size_t most_in_flight = 3;

    explicit Queue(dfx_gpu& device) : device_(device) {}

    [[nodiscard]] Buffer make_buffer(std::size_t words) { return make_buffer(words, dfx_gpu::Memory::Device); }
    [[nodiscard]] Pipeline make_pipeline(const std::string& glsl);

    /// Room that the host writes and shaders read. It lasts until the next submission.
    [[nodiscard]] Pointer scratch(std::size_t words) { return allocate(tables_, words); }
    [[nodiscard]] Pointer scratch(std::span<const Word> words);

    /// Makes sure that so much scratch, and the tables of a few small dispatches, will need no new memory.
    void reserve_scratch(std::size_t words = 0);

    /// The same stretch of several columns.
    struct Rows {
        Pointer first;
        std::size_t stride = 0;
    };
    void copy(Rows from, Rows to, std::size_t words, std::size_t columns = 1);
    void fill(Pointer start, std::size_t words, Word word);
    void write(Pointer to, std::span<const Word> words);
    /// `arrived` is called once the device gets there, from a later call.
    void read(Pointer from, std::size_t words, std::function<void(const Word*)> arrived);

    /// `groups` holds the numbers of workgroups.
    void dispatch(const Pipeline& pipeline, const Table& table, Pointer groups);
    /// Those numbers for so many lanes.
    [[nodiscard]] static std::array<Word, 3> groups_for(std::size_t lanes);

    void submit();
    /// For a point at which no scratch is in use.
    void submit_if_long();
    /// Submits, and waits for all.
    void finish();

private:
    struct Block {
        Buffer buffer;
        std::size_t size = 0, used = 0;
    };

    /// Memory that is handed out bit by bit, and comes back when a submission has finished.
    struct Arena {
        dfx_gpu::Memory memory;
        std::vector<Block> in_use, spare;
    };

    struct Submission {
        std::uint64_t ticket;
        std::vector<Block> tables, staging;
        std::vector<std::function<void()>> arrivals;
    };

    void check(dfx_status status) const;
    [[nodiscard]] Buffer make_buffer(std::size_t words, dfx_gpu::Memory memory);
    [[nodiscard]] Pointer allocate(Arena& arena, std::size_t words);
    /// Waits until no more than that many are in flight, and retires all that have finished.
    void retire(std::size_t leaving);

    dfx_gpu& device_;
    Arena tables_{dfx_gpu::Memory::Tables}, staging_{dfx_gpu::Memory::Staging};
    std::vector<std::function<void()>> arrivals_;
    std::size_t commands_ = 0;  ///< since the last submission
    std::uint64_t last_ticket_ = 0;
    std::deque<Submission> in_flight_;
};

}  // namespace dfx::gpu
