#include "cli/lsp/text.h"

#include <algorithm>

namespace dfx::lsp {
namespace {

constexpr std::size_t block_size = 128;

bool ends_line(std::string_view text, std::size_t at) {
    return text[at] == '\n' || (text[at] == '\r' && !text.substr(at + 1).starts_with('\n'));
}

/// Also reads the byte after the block. The fixed length and the lack of branches let the compiler use SIMD.
std::uint32_t line_ends_in_block(const char* block) {
    std::uint8_t count = 0;
    for (std::size_t i = 0; i < block_size; ++i) {
        const int is_end = int{block[i] == '\n'} | (int{block[i] == '\r'} & int{block[i + 1] != '\n'});
        count = static_cast<std::uint8_t>(count + is_end);
    }
    return count;
}

std::uint32_t line_ends(std::string_view text, std::size_t from, std::size_t to) {
    std::uint32_t count = 0;
    for (; from + block_size < to; from += block_size) count += line_ends_in_block(&text[from]);
    for (; from < to; ++from) count += ends_line(text, from) ? 1 : 0;
    return count;
}

}  // namespace

Locator::Locator(std::string_view text, Encoding encoding, bool lost_mark)
    : text_(text),
      encoding_(encoding),
      first_column_(lost_mark ? units(byte_order_mark) : 0),
      last_point_{0, first_column_} {}

std::uint32_t Locator::units(std::string_view text) const {
    if (encoding_ == Encoding::Utf8) return static_cast<std::uint32_t>(text.size());
    std::uint32_t count = 0;
    for (const char c : text) {
        const auto byte = static_cast<unsigned char>(c);
        if ((byte & 0xC0) != 0x80) count += byte >= 0xF0 && encoding_ == Encoding::Utf16 ? 2 : 1;
    }
    return count;
}

Point Locator::point(std::size_t offset) {
    offset = std::min(offset, text_.size());
    const bool is_ahead = offset >= last_offset_;
    const auto [from, to] = std::minmax({offset, last_offset_});
    if (const std::uint32_t lines = line_ends(text_, from, to); lines == 0) {
        const std::uint32_t columns = units(text_.substr(from, to - from));
        last_point_.column += is_ahead ? columns : -columns;
    } else {
        std::size_t start = offset;
        while (start > 0 && !ends_line(text_, start - 1)) --start;
        last_point_.line += is_ahead ? lines : -lines;
        last_point_.column = units(text_.substr(start, offset - start)) + (start == 0 ? first_column_ : 0);
    }
    last_offset_ = offset;
    return last_point_;
}

std::uint32_t Locator::offset(Point point) const {
    std::size_t at = 0;
    std::uint32_t line = 0;
    for (; at + block_size < text_.size(); at += block_size) {
        const std::uint32_t after = line + line_ends_in_block(&text_[at]);
        if (after >= point.line) break;
        line = after;
    }
    for (; line < point.line && at < text_.size(); ++at) line += ends_line(text_, at) ? 1 : 0;

    std::uint32_t column = at == 0 ? first_column_ : 0;
    while (at < text_.size() && text_[at] != '\n' && text_[at] != '\r') {
        std::size_t next = at + 1;
        while (next < text_.size() && (text_[next] & 0xC0) == 0x80) ++next;
        column += units(text_.substr(at, next - at));
        if (column > point.column) break;
        at = next;
    }
    return static_cast<std::uint32_t>(at);
}

}  // namespace dfx::lsp
