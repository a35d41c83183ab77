#pragma once

#include <optional>
#include <string>
#include <vector>

#include "backend/asset/program.h"

namespace dfx::gpu {

/// The entries of four words that start a program's table, and that describe a data interface in it.
inline constexpr std::uint32_t header_entries = 4;
inline constexpr std::uint32_t site_entries = 7;

/// A program as a compute shader. Values, and what its names stand for, reach it through a table that is written for
/// each run. So it stays the same when a value is edited, or when another stack adds an attribute.
struct Shader {
    /// A word that is the same for all lanes.
    struct Source {
        enum class Kind : std::uint8_t { Constant, Slot, Place };

        Kind kind;
        std::uint32_t number;  ///< the word itself, or an index into BoundProgram's `values` or `places`
    };

    /// A Load that may differ from lane to lane, or a Store.
    struct Access {
        std::uint32_t place;
        std::uint32_t entry;
        bool is_store;
    };

    /// The calls of one import on one interface, or the samples of one channel of a curve.
    struct Site {
        Source handle;
        std::optional<std::uint32_t> import;
        std::uint32_t channel;
        std::uint32_t entry;
    };

    std::string glsl;
    /// Completes "it ...", if the program cannot be a shader. All else is then meaningless.
    std::string why_not;

    std::vector<Access> accesses;
    std::vector<Site> sites;
    std::vector<Source> words;  ///< they follow all other entries
    std::uint32_t first_word_entry = header_entries;
    bool has_loops = false;

    [[nodiscard]] std::size_t table_entries() const { return first_word_entry + (words.size() + 3) / 4; }
};

/// The program must have passed `runtime::load`. In a spawn stack, each lane has its own view of the owner and of user
/// parameters.
[[nodiscard]] Shader translate(const asset::Program& program, bool is_spawn);

}  // namespace dfx::gpu
