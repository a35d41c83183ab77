#pragma once

#include "backend/runtime/draw/subject.h"
#include "backend/runtime/simd.h"

namespace dfx::draw {

/// Writes four vertices for each particle: top left, top right, bottom right and bottom left.
/// `particles` must ascend, and be followed by `vector_lanes` more valid indices.
using SpriteWriter = void (*)(const Subject& subject, std::span<const std::uint32_t> particles, const Camera& camera,
                              Space space, dfx_vertex* vertices);

/// All instruction sets give the same bits.
[[nodiscard]] SpriteWriter sprite_writer(runtime::Simd simd);

}  // namespace dfx::draw
