#pragma once

#include <compare>
#include <cstdint>
#include <string_view>

#include "compiler/source/source_file.h"

/// Places in a text, as the protocol counts them.
namespace dfx::lsp {

/// The unit of a column.
enum class Encoding : std::uint8_t { Utf8, Utf16, Utf32 };

/// Both count from 0.
struct Point {
    std::uint32_t line = 0, column = 0;

    auto operator<=>(const Point&) const = default;
};

struct Range {
    Point start, end;

    bool operator==(const Range&) const = default;
};

/// Converts between byte offsets and points, in UTF-8 text whose lines end with LF, CRLF or CR. It keeps no index:
/// `point` costs the distance from the place that it was last asked about.
class Locator {
public:
    /// With `lost_mark`, the editor's text starts with a byte order mark, which takes up columns, and `text` does not.
    Locator(std::string_view text, Encoding encoding, bool lost_mark = false);

    [[nodiscard]] Point point(std::size_t offset);
    [[nodiscard]] Range range(const Span& span) { return {point(span.offset), point(span.end())}; }
    /// A point past the end of its line or of the text means that end, and one inside a character its start.
    [[nodiscard]] std::uint32_t offset(Point point) const;

private:
    [[nodiscard]] std::uint32_t units(std::string_view text) const;

    std::string_view text_;
    Encoding encoding_;
    std::uint32_t first_column_;
    std::size_t last_offset_ = 0;
    Point last_point_;
};

inline constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";

}  // namespace dfx::lsp
