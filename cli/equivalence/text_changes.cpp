#include "cli/equivalence/text_changes.h"

#include <algorithm>
#include <cctype>

namespace dfx::equivalence {
namespace {

/// Each with its line end.
std::vector<std::string_view> split_lines(std::string_view text) {
    std::vector<std::string_view> lines;
    for (; !text.empty(); text.remove_prefix(lines.back().size()))
        lines.push_back(text.substr(0, std::min(text.find('\n'), text.size()) + 1));
    lines.push_back(text);  // an empty one, on which any two texts agree
    return lines;
}

using Lines = std::span<const std::string_view>;

/// How many lines to pass in each list to reach the nearest that they share, or else its end.
std::pair<std::size_t, std::size_t> next_match(Lines a, Lines b) {
    for (std::size_t sum = 0; sum < a.size() + b.size(); ++sum) {
        for (std::size_t i = sum < b.size() ? 0 : sum - b.size() + 1; i <= sum && i < a.size(); ++i) {
            if (a[i] == b[sum - i]) return {i, sum - i};
        }
    }
    return {a.size(), b.size()};
}

Edit edit_between(const Path& file, std::string_view before, std::string_view after) {
    std::size_t head = std::ranges::mismatch(before, after).in1 - before.begin();
    std::size_t tail = std::mismatch(before.rbegin(), before.rend() - head, after.rbegin(), after.rend() - head).first -
                       before.rbegin();
    const auto middle = [&](std::string_view text) { return text.substr(head, text.size() - head - tail); };
    // Whole words are easier to read, and no character is cut in two.
    const auto splits_word = [&](std::size_t at) {
        const auto is_word = [](unsigned char c) { return c >= 0x80 || std::isalnum(c) != 0; };
        return at > 0 && at < before.size() && is_word(before[at - 1]) && is_word(before[at]);
    };
    for (std::size_t growth = 1;; growth += growth / 4 + 1) {
        while (splits_word(head)) --head;
        while (splits_word(before.size() - tail)) --tail;
        if (before.find(middle(before)) == before.rfind(middle(before))) break;
        head -= std::min(head, growth);
        tail -= std::min(tail, growth);
    }
    return {Edit::Kind::Replace, file, std::string(middle(before)), std::string(middle(after))};
}

}  // namespace

std::vector<Hunk> hunks_between(std::string_view before, std::string_view after) {
    const std::vector<std::string_view> a = split_lines(before);
    const std::vector<std::string_view> b = split_lines(after);
    std::vector<Hunk> hunks;
    // Closing braces are all alike, and would be paired wrongly if the shared end were not set aside.
    const std::size_t tail = std::mismatch(a.rbegin(), a.rend(), b.rbegin(), b.rend()).first - a.rbegin();
    for (std::size_t i = 0, j = 0; i + tail < a.size() || j + tail < b.size();) {
        auto [gone, added] =
            next_match(Lines(a).subspan(i, a.size() - tail - i), Lines(b).subspan(j, b.size() - tail - j));
        // As many lines on both sides are most likely separate edits of neighbours.
        if (gone == added) gone = added = 1;
        const Hunk hunk{{a[i].data(), a[i + gone].data()}, {b[j].data(), b[j + added].data()}};
        if (hunk.before != hunk.after) hunks.push_back(hunk);
        i += gone;
        j += added;
    }
    return hunks;
}

std::vector<Edit> edits_between(const Path& file, std::string_view before, std::string_view after) {
    if (before.empty()) return {{.kind = Edit::Kind::Create, .file = file, .text = std::string(after)}};
    std::vector<Edit> edits;
    std::string text(before);
    for (const Hunk& hunk : hunks_between(before, after)) {
        std::string next = text;
        next.replace(hunk.after.data() - after.data(), hunk.before.size(), hunk.after);
        edits.push_back(edit_between(file, text, next));
        text = std::move(next);
    }
    return edits;
}

}  // namespace dfx::equivalence
