#include "backend/runtime/interfaces/call.h"

namespace dfx::runtime {
namespace {

Array& array_of(const Call& call) {
    return call.site.instance.arrays[call.target.object];
}

Word length_of(const Call& call) {
    return static_cast<Word>(array_of(call).words().size() / call.target.type.width);
}

void length(const Call& call) {
    call.give(0, length_of(call));
}

void last_index(const Call& call) {
    call.give(0, length_of(call) - 1);
}

void is_valid_index(const Call& call) {
    const Word size = length_of(call);
    call.for_each_lane([&](std::size_t lane) { call.out[0][lane] = call.in[0][lane] < size ? true_word : 0; });
}

void get(const Call& call) {
    const auto last = static_cast<std::int32_t>(length_of(call) - 1);
    if (last < 0) return call.give_zeros();
    const std::span<const Word> words = array_of(call).words();
    const std::size_t width = call.out.size();
    call.for_each_lane([&](std::size_t lane) {
        const Word* const element = &words[std::clamp(call.whole(0, lane), 0, last) * width];
        for (std::size_t k = 0; k < width; ++k) call.out[k][lane] = element[k];
    });
}

void clear(const Call& call) {
    call.for_each_lane([&](std::size_t /*lane*/) { array_of(call).change().clear(); });
}

void resize(const Call& call) {
    call.for_each_lane([&](std::size_t lane) {
        const std::size_t size = std::max(call.whole(0, lane), 0);
        if (size > max_array_length) return call.site.instance.refuse(Limit::ArrayLength);
        array_of(call).change().resize(size * call.target.type.width);
    });
}

void add(const Call& call) {
    call.for_each_lane([&](std::size_t lane) {
        if (length_of(call) == max_array_length) return call.site.instance.refuse(Limit::ArrayLength);
        std::pmr::vector<Word>& words = array_of(call).change();
        words.resize(words.size() + call.in.size());
        std::ranges::transform(call.in, words.end() - std::ssize(call.in), [&](LaneWords in) { return in[lane]; });
    });
}

void remove_last(const Call& call) {
    call.give_zeros();
    const std::size_t width = call.target.type.width;
    call.for_each_lane([&](std::size_t lane) {
        if (length_of(call) == 0) return;
        std::pmr::vector<Word>& words = array_of(call).change();
        for (std::size_t k = width; k-- > 0; words.pop_back()) call.out[k][lane] = words.back();
        call.out[width][lane] = true_word;
    });
}

enum class Change : std::uint8_t { Set, Add, Min, Max };

template <Change change, class Number>
Word combine(Word old_word, Word word) {
    const auto a = std::bit_cast<Number>(old_word);
    const auto b = std::bit_cast<Number>(word);
    if constexpr (change == Change::Set) return word;
    if constexpr (change == Change::Add)
        return std::is_integral_v<Number> ? old_word + word
                                          : word_of(std::bit_cast<float>(old_word) + std::bit_cast<float>(word));
    return (change == Change::Min ? b < a : b > a) ? word : old_word;
}

/// The results, if there are any, are the element before and after.
template <Change change>
void change_element(const Call& call) {
    call.give_zeros();
    const std::size_t width = call.target.type.width;
    const fb::Scalar scalar = call.target.type.scalar;
    const Word size = length_of(call);
    call.for_each_lane([&](std::size_t lane) {
        if (call.in[0][lane] >= size) return;
        Word* const element = &array_of(call).change()[call.in[0][lane] * width];
        for (std::size_t k = 0; k < width; ++k) {
            const Word before = element[k];
            const Word word = call.in[k + 1][lane];
            constexpr Change on_bools = change == Change::Add ? Change::Max : change;
            element[k] = scalar == fb::Scalar::Float ? combine<change, float>(before, word)
                         : scalar == fb::Scalar::Int ? combine<change, std::int32_t>(before, word)
                                                     : combine<on_bools, Word>(before, word);
            if (call.out.empty()) continue;
            call.out[k][lane] = before;
            call.out[width + k][lane] = element[k];
        }
    });
}

using enum FunctionEntry::Access;

constexpr FunctionEntry array_entries[] = {
    {"Length", ">1", length},
    {"IsValidIndex", "1>1", is_valid_index},
    {"LastIndex", ">1", last_index},
    {"Get", "1>e", get},
    {"Clear", ">", clear, Writes},
    {"Resize", "1>", resize, Writes},
    {"SetArrayElem", "1e>", change_element<Change::Set>, Writes},
    {"Add", "e>", add, Writes},
    {"RemoveLastElem", ">e1", remove_last, Writes},
    {"AtomicAdd", "1e>ee", change_element<Change::Add>, Writes},
    {"AtomicMin", "1e>ee", change_element<Change::Min>, Writes},
    {"AtomicMax", "1e>ee", change_element<Change::Max>, Writes},
};

}  // namespace

std::pmr::vector<Word>& Array::change() {
    if (!is_changed_) words_.assign(start_.begin(), start_.end());
    is_changed_ = true;
    ++version;
    return words_;
}

void Array::give(std::span<const Word> words) {
    given_.assign(words.begin(), words.end());
    start_ = given_;
    is_given_ = true;
    reset();
}

std::span<const FunctionEntry> array_functions() {
    return array_entries;
}

}  // namespace dfx::runtime
