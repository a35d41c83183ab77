#include "compiler/source/source_file.h"

#include <utf8.h>

#include <algorithm>
#include <iterator>

namespace dfx {
namespace {

std::string from_utf16(std::string_view bytes, bool big_endian) {
    std::u16string units;
    for (std::size_t at = 0; at + 1 < bytes.size(); at += 2) {
        const auto byte = [&](bool second) { return static_cast<unsigned char>(bytes[at + (second ? 1 : 0)]); };
        units += static_cast<char16_t>(byte(!big_endian) << 8 | byte(big_endian));
    }
    // The unchecked form leaves a broken pair for the lexer to report at its place, but reads one unit past it.
    if (!units.empty() && (units.back() & 0xFC00) == 0xD800) units.back() = u'\uFFFD';
    std::string text;
    utf8::unchecked::utf16to8(units.begin(), units.end(), std::back_inserter(text));
    return text;
}

}  // namespace

Bytes decode_text(Bytes saved) {
    if (saved.view.starts_with("\xEF\xBB\xBF")) {
        saved.view.remove_prefix(3);
    } else if (saved.view.starts_with("\xFF\xFE") || saved.view.starts_with("\xFE\xFF")) {
        saved = Bytes::of(from_utf16(saved.view.substr(2), saved.view.starts_with("\xFE")));
    }
    std::string_view rest = saved.view;
    std::size_t next = rest.find('\r');
    if (next == std::string_view::npos) return saved;

    std::string text;
    text.reserve(rest.size());
    for (; next != std::string_view::npos; next = rest.find('\r')) {
        text += rest.substr(0, next);
        rest.remove_prefix(next + 1);
        if (!rest.starts_with('\n')) text += '\n';
    }
    text += rest;
    return Bytes::of(std::move(text));
}

const Hash& SourceFile::hash() const {
    std::call_once(hashed_, [this] { hash_ = hash_of(text()); });
    return hash_;
}

const std::vector<std::uint32_t>& SourceFile::line_starts() const {
    std::call_once(indexed_, [this] {
        std::size_t start = 0;
        do {
            line_starts_.push_back(static_cast<std::uint32_t>(start));
            start = text().find('\n', start) + 1;
        } while (start != 0);
    });
    return line_starts_;
}

Position SourceFile::position(std::uint32_t offset) const {
    const auto& starts = line_starts();
    const auto next = std::ranges::upper_bound(starts, offset);
    Position result{static_cast<std::uint32_t>(next - starts.begin()), 1};
    for (const char c : text().substr(next[-1], offset - next[-1])) {
        const auto byte = static_cast<unsigned char>(c);
        if ((byte & 0xC0) != 0x80) result.column += byte >= 0xF0 ? 2 : 1;
    }
    return result;
}

std::string_view SourceFile::line(std::uint32_t number) const {
    const std::string_view rest = text().substr(line_starts()[number - 1]);
    return rest.substr(0, rest.find('\n'));
}

}  // namespace dfx
