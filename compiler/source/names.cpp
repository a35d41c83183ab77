#include "compiler/source/names.h"

#include <cstdint>
#include <cstring>
#include <numeric>
#include <vector>

namespace dfx {
namespace {

constexpr std::size_t longest_suggestion = 128;

/// Edits needed to turn one name into the other, counting a swap of neighbours as one.
std::size_t edit_distance(std::string_view a, std::string_view b) {
    std::vector<std::size_t> older(b.size() + 1), above(b.size() + 1), row(b.size() + 1);
    std::iota(row.begin(), row.end(), std::size_t{0});
    for (std::size_t i = 1; i <= a.size(); ++i) {
        older.swap(above);
        above.swap(row);
        row[0] = i;
        for (std::size_t j = 1; j <= b.size(); ++j) {
            row[j] = std::min({above[j] + 1, row[j - 1] + 1, above[j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)});
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
                row[j] = std::min(row[j], older[j - 2] + 1);
            }
        }
    }
    return row.back();
}

}  // namespace

std::string folded(std::string_view name) {
    std::string result(name);
    for (char& c : result) c = fold(c);
    return result;
}

bool name_contains(std::string_view name, std::string_view part) {
    return std::search(name.begin(), name.end(), part.begin(), part.end(),
                       [](char a, char b) { return fold(a) == fold(b); }) != name.end();
}

bool name_less(std::string_view a, std::string_view b) {
    const auto key = [](char c) { return static_cast<unsigned char>(fold(c)); };
    return std::ranges::lexicographical_compare(a, b, {}, key, key);
}

std::string normalised(std::string_view name) {
    std::string result;
    result.reserve(name.size());
    for (const char c : name) {
        if (c != ' ' && c != '_' && c != '-') result += fold(c);
    }
    constexpr std::string_view prefix = "module.";
    if (result.starts_with(prefix)) result.erase(0, prefix.size());
    return result;
}

std::size_t NameHash::operator()(std::string_view name) const noexcept {
    // Eight characters at a time; setting the case bit of each makes the two cases of a letter alike.
    std::uint64_t hash = name.size();
    for (std::size_t at = 0; at < name.size(); at += 8) {
        std::uint64_t word = 0;
        if (name.size() >= 8) {
            std::memcpy(&word, name.data() + std::min(at, name.size() - 8), 8);
        } else {
            for (const char c : name) word = word << 8 | static_cast<unsigned char>(c);
        }
        hash = (hash ^ (word | 0x2020202020202020)) * 0x9E3779B97F4A7C15;
        hash ^= hash >> 32;
    }
    return hash;
}

NearMiss::NearMiss(std::string_view written) : written_(normalised(written)) {
    // A shared namespace or folder is no evidence of likeness.
    const std::size_t own_part = written_.size() - (written_.find_last_of("./") + 1);
    distance_ = std::clamp<std::size_t>(own_part / 3, 1, 4);
}

void NearMiss::consider(std::string_view candidate) {
    const std::string name = normalised(candidate);
    const auto [shorter, longer] = std::minmax({name.size(), written_.size()});
    if (longer > longest_suggestion || longer - shorter > distance_) return;
    const std::size_t distance = edit_distance(written_, name);
    if (distance < distance_ || (distance == distance_ && (best_.empty() || candidate < best_))) {
        distance_ = distance;
        best_ = candidate;
    }
}

std::string NearMiss::hint(std::string otherwise) const {
    return found() ? "did you mean '" + best_ + "'?" : std::move(otherwise);
}

}  // namespace dfx
