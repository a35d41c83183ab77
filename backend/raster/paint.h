#pragma once

#include <glm/mat4x3.hpp>

#include "backend/raster/canvas.h"
#include "backend/raster/props.h"

namespace dfx::raster {

/// Lights beyond this many, the weakest, are left out.
constexpr std::size_t max_lights = 64;

[[nodiscard]] std::vector<dfx_light> strongest_lights(const dfx_draw_list& list);

/// Draws a list: the ground if wanted, which is the plane z = 0, then all that is solid, then the rest in the list's
/// order. Lights fall on the ground and on solid meshes.
void paint(const dfx_draw_list& list, Props& props, bool has_ground, Canvas& canvas);

[[nodiscard]] glm::mat4x3 transform_of(const dfx_mesh_instance& instance);

}  // namespace dfx::raster
