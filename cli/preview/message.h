#pragma once

#include <nlohmann/json.hpp>
#include <span>

#include "cli/terminal.h"

namespace dfx::cli::preview {

/// What the page is sent: the length of a JSON object as 32 bits, the object padded to a multiple of four bytes, and
/// any binary data. `room` is for data that the caller appends.
[[nodiscard]] inline std::string message(const Json& header, std::size_t room = 0) {
    std::string text = header.dump(-1, ' ', false, Json::error_handler_t::replace);
    text.resize((text.size() + 3) / 4 * 4, ' ');
    const auto size = static_cast<std::uint32_t>(text.size());
    std::string bytes;
    bytes.reserve(sizeof size + size + room);
    bytes.append(reinterpret_cast<const char*>(&size), sizeof size).append(text);
    return bytes;
}

template <class Item>
void append(std::string& bytes, std::span<const Item> items) {
    bytes.append(reinterpret_cast<const char*>(items.data()), items.size_bytes());
}

}  // namespace dfx::cli::preview
