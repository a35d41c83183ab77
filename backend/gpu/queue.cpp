#include "backend/gpu/queue.h"

#include <utility>

#include "backend/gpu/glsl.h"
#include "backend/runtime/device.h"

namespace dfx::gpu {
namespace {

constexpr std::size_t least_block_words = std::size_t{1} << 16;
/// Larger blocks are for a rare burst or read-back, and are given back.
constexpr std::size_t most_spare_block_words = std::size_t{1} << 22;
constexpr std::size_t most_spare_blocks = 64;
/// A warm-up, or a stage of many iterations, is submitted in pieces.
constexpr std::size_t most_commands = 4096;

dfx_gpu::Position position_of(Pointer pointer) {
    return {pointer.buffer, pointer.word * sizeof(Word)};
}

}  // namespace

void Queue::check(dfx_status status) const {
    using Kind = runtime::DeviceError::Kind;
    if (status == DFX_OK) return;
    throw runtime::DeviceError(status == DFX_OUT_OF_MEMORY ? Kind::OutOfMemory
                               : status == DFX_DEVICE_LOST ? Kind::Lost
                                                           : Kind::Refused,
                               device_.error());
}

Buffer Queue::make_buffer(std::size_t words, dfx_gpu::Memory memory) {
    const dfx_gpu::Buffer* buffer = nullptr;
    const dfx_status status = device_.make_buffer(std::max<std::size_t>(words, 1) * sizeof(Word), memory, &buffer);
    // What has been dropped comes back only once the device has caught up, and the next try may need it.
    if (status == DFX_OUT_OF_MEMORY) finish();
    check(status);
    return {buffer, [&device = device_](const dfx_gpu::Buffer* unused) { device.drop(unused); }};
}

Pipeline Queue::make_pipeline(const std::string& glsl) {
    const dfx_gpu::Pipeline* pipeline = nullptr;
    check(device_.make_pipeline(glsl.c_str(), &pipeline));
    return {pipeline, [&device = device_](const dfx_gpu::Pipeline* unused) { device.drop(unused); }};
}

Pointer Queue::allocate(Arena& arena, std::size_t words) {
    constexpr std::size_t unit = dfx_gpu::table_alignment / sizeof(Word);
    words = (words / unit + 1) * unit;
    const auto has_room = [&](const Block& block) { return block.size - block.used >= words; };
    auto block = std::find_if(arena.in_use.rbegin(), arena.in_use.rend(), has_room);
    if (block == arena.in_use.rend()) {
        if (const auto spare = std::ranges::find_if(arena.spare, has_room); spare != arena.spare.end()) {
            arena.in_use.push_back(*spare);
            arena.spare.erase(spare);
        } else {
            const std::size_t size =
                words > most_spare_block_words ? words : std::max(std::bit_ceil(words), least_block_words);
            arena.in_use.push_back({make_buffer(size, arena.memory), size});
        }
        block = arena.in_use.rbegin();
    }
    return {block->buffer.get(), std::exchange(block->used, block->used + words)};
}

Pointer Queue::scratch(std::span<const Word> words) {
    const Pointer room = scratch(words.size());
    std::ranges::copy(words, room.mapped());
    return room;
}

void Queue::reserve_scratch(std::size_t words) {
    constexpr std::size_t few_tables = 8 * dfx_gpu::table_alignment / sizeof(Word);
    const Pointer room = scratch(words + few_tables);
    std::ranges::find(tables_.in_use, room.buffer, [](const Block& block) { return block.buffer.get(); })->used =
        room.word;
}

void Queue::copy(Rows from, Rows to, std::size_t words, std::size_t columns) {
    if (words == 0 || columns == 0) return;
    std::vector<dfx_gpu::Copy> copies(columns);
    for (std::size_t i = 0; i < columns; ++i) {
        copies[i] = {position_of(from.first + i * from.stride).offset, position_of(to.first + i * to.stride).offset,
                     words * sizeof(Word)};
    }
    device_.copy(*from.first.buffer, *to.first.buffer, copies.data(), static_cast<std::uint32_t>(columns));
    ++commands_;
}

void Queue::fill(Pointer start, std::size_t words, Word word) {
    if (words == 0) return;
    device_.fill(position_of(start), words * sizeof(Word), word);
    ++commands_;
}

void Queue::write(Pointer to, std::span<const Word> words) {
    if (words.empty()) return;
    const Pointer staged = allocate(staging_, words.size());
    std::ranges::copy(words, staged.mapped());
    copy({staged}, {to}, words.size());
}

void Queue::read(Pointer from, std::size_t words, std::function<void(const Word*)> arrived) {
    const Pointer staged = allocate(staging_, words);
    copy({from}, {staged}, words);
    arrivals_.emplace_back([staged, arrived = std::move(arrived)] { arrived(staged.mapped()); });
}

void Queue::dispatch(const Pipeline& pipeline, const Table& table, Pointer groups) {
    device_.dispatch(*pipeline, position_of(scratch(table.words())), position_of(groups));
    ++commands_;
}

std::array<Word, 3> Queue::groups_for(std::size_t lanes) {
    const auto groups = static_cast<Word>((lanes + at::group_size - 1) / at::group_size);
    const Word rows = groups / at::most_groups_in_a_row + 1;
    return {(groups + rows - 1) / rows, rows, 1};
}

void Queue::submit() {
    std::uint64_t ticket = 0;
    check(device_.submit(&ticket));
    // With no commands, the ticket may be that of a batch that only frees memory.
    if (std::exchange(commands_, 0) > 0 || !arrivals_.empty() || ticket > last_ticket_) {
        last_ticket_ = ticket;
        in_flight_.push_back({ticket, std::exchange(tables_.in_use, {}), std::exchange(staging_.in_use, {}),
                              std::exchange(arrivals_, {})});
    }
    retire(most_in_flight);
}

void Queue::submit_if_long() {
    if (commands_ > most_commands) submit();
}

void Queue::finish() {
    submit();
    retire(0);
}

void Queue::retire(std::size_t leaving) {
    const auto recycle = [](std::vector<Block>& blocks, Arena& arena) {
        for (Block& block : blocks) {
            if (block.size <= most_spare_block_words && arena.spare.size() < most_spare_blocks)
                arena.spare.push_back({std::move(block.buffer), block.size});
        }
    };
    std::uint64_t finished = 0;
    check(
        device_.wait(in_flight_.size() > leaving ? in_flight_[in_flight_.size() - leaving - 1].ticket : 0, &finished));
    while (!in_flight_.empty() && in_flight_.front().ticket <= finished) {
        Submission done = std::move(in_flight_.front());
        in_flight_.pop_front();
        for (const auto& arrival : done.arrivals) arrival();
        recycle(done.tables, tables_);
        recycle(done.staging, staging_);
    }
}

}  // namespace dfx::gpu
