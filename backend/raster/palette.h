#pragma once

#include <array>
#include <glm/vec3.hpp>
#include <span>

#include "backend/raster/image.h"

namespace dfx::raster {

/// One set of colours for all frames of an animation, and an ordered dither onto it. A pixel that does not change
/// keeps its index, so still parts neither shimmer nor take space.
class Palette {
public:
    using Numbers = std::array<float, 256>;  ///< one for each entry

    /// The commonest colour, which is usually the backdrop, is kept exactly. Alpha is ignored.
    Palette(std::span<const Picture> frames, std::size_t most_colors);

    [[nodiscard]] std::span<const glm::ivec3> colors() const { return colors_; }
    /// The index to show for a pixel in that place.
    [[nodiscard]] std::uint8_t dithered(Rgba8 pixel, int x, int y);

private:
    /// The colours a channel at a time, so that a search of them is vector code. The first stands in for those lacking.
    struct Channels {
        Channels() = default;
        explicit Channels(std::span<const glm::vec3> colors);

        [[nodiscard]] glm::vec3 operator[](std::size_t i) const { return {red[i], green[i], blue[i]}; }
        [[nodiscard]] std::uint8_t nearest(glm::vec3 wanted) const;

        Numbers red{}, green{}, blue{};
    };

    /// Two entries whose mixture is nearest to a colour.
    struct Mixture {
        std::uint32_t color = ~0U;
        std::uint8_t first = 0, second = 0;
        std::uint8_t share = 0;  ///< of the second, in 64ths
    };

    [[nodiscard]] Mixture mixture_for(Rgba8 pixel) const;

    std::vector<glm::ivec3> colors_;
    Channels channels_;
    std::vector<Mixture> recent_;  ///< by a hash of the colour
};

}  // namespace dfx::raster
