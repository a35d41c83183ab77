#include "backend/runtime/interfaces/interface.h"

#include <cmath>
#include <string>

namespace dfx::runtime {
namespace {

constexpr std::pair<std::string_view, InterfaceType> types[] = {
    {"Emitter", {Family::Emitter}},
    {"ArrayFloat", {Family::Array, 1}},
    {"ArrayFloat2", {Family::Array, 2}},
    {"ArrayFloat3", {Family::Array, 3}},
    {"ArrayFloat4", {Family::Array, 4}},
    {"ArrayPosition", {Family::Array, 3}},
    {"ArrayColor", {Family::Array, 4}},
    {"ArrayQuat", {Family::Array, 4}},
    {"ArrayInt32", {Family::Array, 1, fb::Scalar::Int}},
    {"ArrayBool", {Family::Array, 1, fb::Scalar::Bool}},
    {"Grid2DCollection", {Family::Grid, 2}},
    {"Grid3DCollection", {Family::Grid, 3}},
    {"NeighborGrid3D", {Family::NeighborGrid, 3}},
    {"ParticleRead", {Family::Reader}},
    {"Texture", {Family::Texture}},
};

Word element_word(double number, fb::Scalar scalar) {
    if (scalar == fb::Scalar::Bool) return number != 0 ? true_word : 0;
    return scalar == fb::Scalar::Int ? static_cast<Word>(stored::to_int(number)) : word_of(static_cast<float>(number));
}

/// The key is any that ends in "Data": either all numbers in a row, or with ".x" or ".r" and so on one component.
void read_elements(Interface& array, stored::Properties properties) {
    const std::size_t width = array.type.width;
    for (std::uint32_t i = 0; properties.list != nullptr && i < properties.list->size(); ++i) {
        const auto* numbers = properties.list->Get(i)->numbers();
        std::string_view name = stored::view(properties.list->Get(i)->name());
        std::size_t first = 0;
        std::size_t stride = 1;
        if (name.size() > 2 && name[name.size() - 2] == '.') {
            const std::size_t letter = std::string_view("xyzwrgba").find(static_cast<char>(stored::fold(name.back())));
            if (letter == std::string_view::npos || letter % 4 >= width) continue;
            first = letter % 4;
            stride = width;
            name.remove_suffix(2);
        }
        if (numbers == nullptr || !stored::ends_with(name, "Data")) continue;
        const std::size_t length = (numbers->size() * stride + width - 1) / width;
        if (length > max_array_length) {
            throw asset::InvalidAsset("an array may have " + std::to_string(max_array_length) + " elements at most");
        }
        array.elements.resize(std::max(array.elements.size(), length * width));
        for (std::uint32_t k = 0; k < numbers->size(); ++k) {
            array.elements[first + k * stride] = element_word(numbers->Get(k), array.type.scalar);
        }
    }
}

GridShape read_shape(InterfaceType type, stored::Properties properties) {
    constexpr std::array members{"NumCells.x", "NumCells.y", "NumCells.z"};
    constexpr std::array singles{"NumCellsX", "NumCellsY", "NumCellsZ"};
    constexpr std::array sides{"WorldBBoxSize.x", "WorldBBoxSize.y", "WorldBBoxSize.z"};
    const auto count = [](double x) { return static_cast<Word>(std::max(stored::to_int(x), 1)); };
    std::array<double, 3> box{};
    GridShape shape{{1, 1, 1}};
    for (std::uint32_t axis = 0; axis < type.width; ++axis) {
        const double single = properties.number(singles[axis]).value_or(3);
        const double listed = properties.number("NumCells", axis).value_or(single);
        shape.cells[axis] = count(properties.number(members[axis]).value_or(listed));
        box[axis] = properties.number(sides[axis]).value_or(properties.number("WorldBBoxSize", axis).value_or(100));
    }
    const std::string_view method = properties.string("SetResolutionMethod");
    const bool is_by_size = stored::ends_with(method, "CellSize");
    if (is_by_size || stored::ends_with(method, "MaxAxis")) {
        const double cell = is_by_size ? properties.number("CellSize").value_or(1)
                                       : std::ranges::max(box) / properties.number("NumCellsMaxAxis").value_or(10);
        constexpr double rounding = 1e-6;
        for (std::uint32_t axis = 0; axis < type.width; ++axis) {
            shape.cells[axis] = count(std::ceil(box[axis] / cell - rounding));
        }
    }
    if (type.family == Family::NeighborGrid) shape.slots = count(properties.number("MaxNeighborsPerCell").value_or(10));
    return shape;
}

}  // namespace

InterfaceType interface_type(std::string_view name) {
    for (const auto& [known, type] : types) {
        if (known == name) return type;
    }
    return {};
}

bool GridShape::is_allowed() const {
    const double all = 1.0 * cells[0] * cells[1] * cells[2];
    return all * slots >= 1 && all <= max_grid_cells && all * slots <= max_grid_slots;
}

Interface read_interface(std::string_view type, stored::Properties properties, Memory* memory) {
    Interface result{memory, interface_type(type)};
    switch (result.type.family) {
        case Family::Array: read_elements(result, properties); break;
        case Family::Grid:
        case Family::NeighborGrid:
            result.shape = read_shape(result.type, properties);
            result.is_cleared_by_stages = properties.number("ClearBeforeNonIterationStage")
                                              .value_or(result.type.family == Family::NeighborGrid) != 0;
            break;
        case Family::Reader:
            result.key = properties.string("EmitterBinding.emitterName");
            if (result.key.empty()) result.key = properties.string("EmitterName");
            if (stored::ends_with(properties.string("EmitterBinding.bindingMode"), "Self") ||
                stored::same(result.key, "None")) {
                result.key = "";
            }
            break;
        case Family::Texture: result.key = properties.string("Texture"); break;
        case Family::Host:
        case Family::Emitter: break;
    }
    return result;
}

}  // namespace dfx::runtime
