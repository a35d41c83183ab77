#pragma once

#include <cstdint>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/source/disk.h"
#include "compiler/source/hash.h"

namespace dfx {

/// Text as UTF-8 with LF line ends and no byte order mark, however the file was saved.
[[nodiscard]] Bytes decode_text(Bytes saved);

/// Both count from 1. A column is one UTF-16 code unit, as editors count.
struct Position {
    std::uint32_t line = 0, column = 0;
};

class SourceFile : public std::enable_shared_from_this<SourceFile> {
public:
    SourceFile(Path path, Bytes saved) : path_(std::move(path)), text_(decode_text(std::move(saved))) {}

    [[nodiscard]] const Path& path() const { return path_; }
    [[nodiscard]] std::string_view text() const { return text_.view; }
    [[nodiscard]] const Hash& hash() const;

    [[nodiscard]] Position position(std::uint32_t offset) const;
    /// Without its line end.
    [[nodiscard]] std::string_view line(std::uint32_t number) const;

private:
    const std::vector<std::uint32_t>& line_starts() const;

    Path path_;
    Bytes text_;
    mutable std::once_flag hashed_, indexed_;
    mutable Hash hash_;
    mutable std::vector<std::uint32_t> line_starts_;
};

/// A range of a file's text.
struct Span {
    const SourceFile* file = nullptr;
    std::uint32_t offset = 0, size = 0;

    [[nodiscard]] std::uint32_t end() const { return offset + size; }
    [[nodiscard]] std::string_view text() const { return file->text().substr(offset, size); }
    /// From the start of this span to the end of a later one.
    [[nodiscard]] Span through(const Span& last) const {
        return {file, offset, last.end() > offset ? last.end() - offset : size};
    }
    [[nodiscard]] bool contains(const Span& inner) const {
        return file == inner.file && offset <= inner.offset && inner.end() <= end();
    }
    bool operator==(const Span&) const = default;
};

[[nodiscard]] inline Span whole(const SourceFile& file) {
    return {&file, 0, static_cast<std::uint32_t>(file.text().size())};
}

}  // namespace dfx
