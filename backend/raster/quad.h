#pragma once

#include <bit>
#include <glm/vec4.hpp>

namespace dfx::raster {

/// Four floats in one register, for what is done to every pixel. GLM's arithmetic is compiled a component at a time.
using Quad = float __attribute__((vector_size(sizeof(glm::vec4))));

[[nodiscard]] inline Quad to_quad(const glm::vec4& v) {
    return std::bit_cast<Quad>(v);
}
[[nodiscard]] inline glm::vec4 to_glm(Quad v) {
    return std::bit_cast<glm::vec4>(v);
}

}  // namespace dfx::raster
