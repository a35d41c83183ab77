#include "backend/raster/develop.h"

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>

#include "backend/raster/quad.h"

namespace dfx::raster {
namespace {

constexpr float knee = 0.5F;
/// The share of the brightest channel's excess that the other channels take.
constexpr float crosstalk = 0.02F;
constexpr float brightest = 1e6F;
/// No single spark may flood the picture with its glow.
constexpr float brightest_glow = 30;

float largest(glm::vec3 color) {
    return std::max({color.r, color.g, color.b});
}

/// Filters with [1 2 1] / 4 along both axes.
Image blurred(Image image) {
    for (const glm::ivec2 step : {glm::ivec2(1, 0), glm::ivec2(0, 1)}) {
        const Image before = image;
        for (int y = 0; y < image.height; ++y) {
            for (int x = 0; x < image.width; ++x) {
                const glm::ivec2 low = glm::max(glm::ivec2(x, y) - step, 0);
                const glm::ivec2 high = glm::min(glm::ivec2(x, y) + step, {image.width - 1, image.height - 1});
                image.at(x, y) = (before.at(low.x, low.y) + before.at(high.x, high.y)) * 0.25F + before.at(x, y) * 0.5F;
            }
        }
    }
    return image;
}

[[gnu::flatten]] void add_enlarged(Image& to, const Image& smaller, float factor) {
    for (int y = 0; y < to.height; ++y) {
        for (int x = 0; x < to.width; ++x) {
            const glm::vec4 added = sample_bilinear(smaller, (glm::vec2(x, y) + 0.5F) / glm::vec2(to.width, to.height));
            to.at(x, y) = to_glm(to_quad(to.at(x, y)) + to_quad(added) * factor);
        }
    }
}

/// The glow is the mean of blurs that double in width, up to about an eighth of the picture.
void add_bloom(Image& light, float strength) {
    Image excess = light;
    for (glm::vec4& pixel : excess.pixels) {
        const float peak = std::max(largest(pixel), 1.0F);
        pixel *= std::min(peak - 1, brightest_glow) / peak;
    }
    std::vector<Image> levels;
    do {
        levels.push_back(blurred(halved(halved(levels.empty() ? excess : levels.back(), 0), 1)));
    } while (std::min(levels.back().width, levels.back().height) > 16);
    for (std::size_t i = levels.size() - 1; i > 0; --i) add_enlarged(levels[i - 1], levels[i], 1);
    add_enlarged(light, levels[0], strength / static_cast<float>(levels.size()));
}

/// Rounds light to sRGB bytes, by the light at which each step begins.
class Encoder {
public:
    Encoder() {
        for (std::size_t i = 0; i < 255; ++i) steps_[i] = srgb_to_linear((static_cast<float>(i) + 0.5F) / 255);
    }

    [[nodiscard]] Rgba8 operator()(glm::vec3 light, float alpha) const {
        Rgba8 bytes(0, 0, 0, std::clamp(alpha, 0.0F, 1.0F) * 255 + 0.5F);
        for (int channel = 0; channel < 3; ++channel) {
            unsigned byte = 0;
            for (unsigned bit = 128; bit > 0; bit /= 2) byte += light[channel] >= steps_[byte + bit - 1] ? bit : 0;
            bytes[channel] = static_cast<std::uint8_t>(byte);
        }
        return bytes;
    }

private:
    std::array<float, 255> steps_{};
};

/// Gives clear pixels the colour of a neighbour, or an engine's filtering would draw a dark fringe about the effect.
void bleed_into_clear(Picture& picture) {
    Grid<std::uint8_t> has_color(picture.width, picture.height);
    std::vector<glm::ivec2> queue;
    for (int y = 0; y < picture.height; ++y) {
        for (int x = 0; x < picture.width; ++x) {
            if (picture.at(x, y).a == 0) continue;
            has_color.at(x, y) = 1;
            queue.emplace_back(x, y);
        }
    }
    for (std::size_t next = 0; next < queue.size(); ++next) {
        const glm::ivec2 from = queue[next];
        for (const glm::ivec2 step : {glm::ivec2(1, 0), glm::ivec2(-1, 0), glm::ivec2(0, 1), glm::ivec2(0, -1)}) {
            const glm::ivec2 to = glm::clamp(from + step, {0, 0}, {picture.width - 1, picture.height - 1});
            if (has_color.at(to.x, to.y) != 0) continue;
            has_color.at(to.x, to.y) = 1;
            picture.at(to.x, to.y) = picture.at(from.x, from.y) * Rgba8(1, 1, 1, 0);
            queue.push_back(to);
        }
    }
}

}  // namespace

glm::vec3 tone_mapped(glm::vec3 light) {
    light += std::max(largest(light) - 1, 0.0F) * crosstalk;
    const glm::vec3 over = glm::max(light - knee, 0.0F);
    return glm::min(light, knee) + (1 - knee) * over / (over + (1 - knee));
}

[[gnu::flatten]] Picture develop(Layer layer, const Look& look) {
    const float gain = std::exp2(look.exposure);
    // In this order, a NaN becomes 0.
    for (glm::vec4& pixel : layer.light.pixels) {
        for (int i = 0; i < 3; ++i) pixel[i] = std::min(brightest, std::max(0.0F, pixel[i] * gain));
    }
    if (look.bloom > 0) add_bloom(layer.light, look.bloom);

    const Encoder encode;
    Picture picture(layer.light.width, layer.light.height);
    for (std::size_t i = 0; i < picture.pixels.size(); ++i) {
        const glm::vec3 light = tone_mapped(layer.light.pixels[i]);
        const glm::vec3 through = glm::min(glm::vec3(brightest), layer.through.pixels[i]);
        const float hidden = 1 - (through.r + through.g + through.b) / 3;
        if (look.backdrop) {
            picture.pixels[i] = encode(light + through * *look.backdrop, 1);
        } else if (look.is_premultiplied) {
            picture.pixels[i] = encode(light, hidden);
        } else {
            // Rounding alpha up leaves room for the faintest light that a byte can show.
            const float carrying = std::ceil((largest(light) - 1e-4F) * 255);
            const float alpha = std::max(std::round(hidden * 255), carrying) / 255;
            picture.pixels[i] = alpha > 0 ? encode(light / alpha, alpha) : Rgba8(0);
        }
    }
    if (!look.backdrop && !look.is_premultiplied) bleed_into_clear(picture);
    return picture;
}

Picture make_sheet(std::span<const Picture> frames, glm::ivec2 cells) {
    const int width = frames.front().width;
    const int height = frames.front().height;
    Picture sheet(width * cells.x, height * cells.y);
    for (int i = 0; i < static_cast<int>(frames.size()); ++i) {
        for (int y = 0; y < height; ++y) {
            std::copy_n(&frames[i].at(0, y), width, &sheet.at(i % cells.x * width, i / cells.x * height + y));
        }
    }
    return sheet;
}

}  // namespace dfx::raster
