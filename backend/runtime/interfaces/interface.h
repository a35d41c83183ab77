#pragma once

#include <array>
#include <cstdint>
#include <string_view>
#include <vector>

#include "backend/runtime/stored.h"
#include "backend/runtime/words.h"

namespace dfx::runtime {

inline constexpr std::size_t max_array_length = std::size_t{1} << 22;
inline constexpr std::size_t max_grid_cells = std::size_t{1} << 24;
/// For the cells of a neighbour grid times the slots of each.
inline constexpr std::size_t max_grid_slots = std::size_t{1} << 26;

/// Which functions an interface has. Those of `Host` come from the game.
enum class Family : std::uint8_t { Host, Emitter, Array, Grid, NeighborGrid, Reader, Texture };

struct InterfaceType {
    Family family = Family::Host;
    std::uint8_t width = 0;  ///< the words of an array's element, or the dimensions of a grid
    fb::Scalar scalar = fb::Scalar::Float;

    bool operator==(const InterfaceType&) const = default;
};

/// From a name such as "ArrayFloat3".
[[nodiscard]] InterfaceType interface_type(std::string_view name);

struct GridShape {
    std::array<Word, 3> cells{};
    Word slots = 1;

    [[nodiscard]] std::size_t size() const { return std::size_t{cells[0]} * cells[1] * cells[2]; }
    /// Whether no count is zero and no limit is passed.
    [[nodiscard]] bool is_allowed() const;
    bool operator==(const GridShape&) const = default;
};

/// A data interface as an effect describes it. What changes of it is one object in each instance.
struct Interface {
    static constexpr std::uint32_t own_emitter = ~0U;
    static constexpr std::uint32_t no_emitter = ~0U - 1;

    Memory* memory;
    InterfaceType type;
    std::string_view configuration = "";
    std::uint32_t object = 0;  ///< an index into the instance's arrays, grids or neighbour grids

    std::pmr::vector<Word> elements{memory};  ///< of an array, to begin with
    GridShape shape;                          ///< of a grid, to begin with; it may be one that is not allowed
    bool is_cleared_by_stages = false;        ///< of a grid
    std::string_view key = "";                ///< of a texture, or the name of the emitter that a reader reads
    std::uint32_t emitter = own_emitter;      ///< of a reader

    // A reload knows it again by these.
    std::string_view type_name;
    std::uint32_t home = no_emitter;   ///< the emitter in which it is written
    const fb::Stack* stack = nullptr;  ///< null for a parameter's own
};

/// Reads all but `object` and `emitter`. Throws asset::InvalidAsset for an array past the limit.
[[nodiscard]] Interface read_interface(std::string_view type, stored::Properties properties, Memory* memory);

}  // namespace dfx::runtime
