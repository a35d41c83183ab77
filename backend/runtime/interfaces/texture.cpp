#include <cmath>

#include "backend/runtime/interfaces/call.h"

namespace dfx::runtime {
namespace {

using Texture = HostBindings::Texture;

const Texture* texture_of(const Call& call) {
    const HostBindings* bindings = call.site.instance.bindings;
    return bindings == nullptr ? nullptr : bindings->texture(call.target.key);
}

const float* pixel(const Texture& texture, std::size_t x, std::size_t y) {
    return &texture.pixels[4 * (y * texture.width + x)];
}

/// The two pixels whose centres lie around a coordinate of a repeating texture.
struct PixelPair {
    PixelPair(float unit, std::uint32_t size) {
        const float at = (std::isfinite(unit) ? unit - std::floor(unit) : 0) * static_cast<float>(size) - 0.5F;
        part = at - std::floor(at);
        low = at < 0 ? size - 1 : static_cast<std::uint32_t>(at);
        high = (low + 1) % size;
    }

    std::uint32_t low;
    std::uint32_t high;
    float part;
};

void sample(const Call& call) {
    const Texture* texture = texture_of(call);
    if (texture == nullptr) return call.give_zeros();
    call.for_each_lane([&](std::size_t lane) {
        const PixelPair x(call.real(0, lane), texture->width);
        const PixelPair y(call.real(1, lane), texture->height);
        for (std::size_t k = 0; k < 4; ++k) {
            const auto row = [&](std::size_t at) {
                return pixel(*texture, x.low, at)[k] * (1 - x.part) + pixel(*texture, x.high, at)[k] * x.part;
            };
            call.out[k][lane] = word_of(row(y.low) * (1 - y.part) + row(y.high) * y.part);
        }
    });
}

void load_pixel(const Call& call) {
    call.give_zeros();
    const Texture* texture = texture_of(call);
    call.for_each_lane([&](std::size_t lane) {
        const Word x = call.in[0][lane];
        const Word y = call.in[1][lane];
        if (texture == nullptr || x >= texture->width || y >= texture->height) return;
        for (std::size_t k = 0; k < 4; ++k) call.out[k][lane] = word_of(pixel(*texture, x, y)[k]);
    });
}

constexpr FunctionEntry texture_entries[] = {{"SampleTexture2D", "21>4", sample},
                                             {"LoadTexture2D", "21>4", load_pixel}};

}  // namespace

std::span<const FunctionEntry> texture_functions() {
    return texture_entries;
}

}  // namespace dfx::runtime
