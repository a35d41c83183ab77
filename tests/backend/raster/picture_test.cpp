#include <gif_lib.h>
#include <gtest/gtest.h>

#include <cmath>
#include <cstring>
#include <glm/common.hpp>

#include "backend/raster/develop.h"
#include "backend/raster/gif.h"

namespace dfx::raster {
namespace {

Layer flat(glm::vec3 light, float through) {
    return {Image(1, 1, {light, 0}), Grid<glm::vec3>(1, 1, glm::vec3(through))};
}

TEST(Colour, FollowsTheSrgbStandard) {
    const std::pair<float, float> known[] = {{0, 0}, {0.02F, 0.001548F}, {0.5F, 0.214041F}, {0.735357F, 0.5F}, {1, 1}};
    for (const auto& [encoded, light] : known) {
        EXPECT_NEAR(srgb_to_linear(encoded), light, 1e-5);
        EXPECT_NEAR(linear_to_srgb(light), encoded, 1e-5);
    }
}

TEST(Colour, ABackdropComesOutExactly) {
    for (int byte = 0; byte < 256; ++byte) {
        const Look look{
            .exposure = 3, .bloom = 1, .backdrop = glm::vec3(srgb_to_linear(static_cast<float>(byte) / 255))};
        ASSERT_EQ(develop(flat({0, 0, 0}, 1), look).at(0, 0), Rgba8(byte, byte, byte, 255)) << byte;
    }
}

TEST(Colour, TheToneMapKeepsMidTonesAndWhitensHighlights) {
    EXPECT_EQ(tone_mapped({0.1, 0.3, 0.5}), glm::vec3(0.1, 0.3, 0.5));
    float before = 0;
    for (int step = -20; step < 40; ++step) {
        const float mapped = tone_mapped(glm::vec3(std::exp2(static_cast<float>(step) / 4))).r;
        EXPECT_GT(mapped, before);
        EXPECT_LT(mapped, 1);
        before = mapped;
    }
    EXPECT_GT(tone_mapped({1000, 0, 0}).b, 0.9);
    // 0.125 two stops up is 0.5, which sRGB encodes as 188.
    EXPECT_EQ(develop(flat(glm::vec3(0.125), 0), {.exposure = 2, .backdrop = glm::vec3(1)}).at(0, 0).r, 188);
}

TEST(Colour, BloomSpreadsItsShareOfTheLightAboveOne) {
    for (const float brightness : {1.0F, 21.0F}) {
        Layer layer{Image(128, 128), Grid<glm::vec3>(128, 128)};
        for (int i = 0; i < 16; ++i) layer.light.at(62 + i % 4, 62 + i / 4) = glm::vec4(brightness);
        const Picture picture = develop(layer, {.bloom = 0.05F, .backdrop = glm::vec3(0)});
        double glow = 0;
        for (std::size_t i = 0; i < picture.pixels.size(); ++i) {
            const float light = srgb_to_linear(static_cast<float>(picture.pixels[i].r) / 255);
            glow += layer.light.pixels[i].r == 0 ? light : 0;
        }
        // Some of it falls on the lamp itself.
        EXPECT_LE(glow, 16 * (brightness - 1) * 0.05);
        EXPECT_GE(glow, 16 * (brightness - 1) * 0.05 * 0.7);
    }
}

TEST(Alpha, APngComposesToWhatWasDrawn) {
    const struct {
        const char* name;
        glm::vec3 light;
        float through, straight_alpha;
    } cases[] = {
        {"nothing", {0, 0, 0}, 1, 0},
        {"smoke", {0.1, 0.08, 0.06}, 0.4F, 0.6F},
        {"additive light", {0.4, 0.2, 0}, 1, 0.4F},
        {"faint light", {0.001, 0, 0}, 1, 0.001F},
        {"fire in thin smoke", {0.5, 0.1, 0}, 0.8F, 0.5F},
    };
    for (const auto& [name, light, through, straight_alpha] : cases) {
        SCOPED_TRACE(name);
        const auto stored = [](const Picture& picture) { return decode_image(encode_png(picture)).at(0, 0); };
        const glm::vec4 straight = stored(develop(flat(light, through), {}));
        const glm::vec4 multiplied = stored(develop(flat(light, through), {.is_premultiplied = true}));
        EXPECT_NEAR(straight.a, straight_alpha, 1.0 / 255);
        EXPECT_NEAR(multiplied.a, 1 - through, 1.0 / 255);
        for (int i = 0; i < 3; ++i) {
            EXPECT_NEAR(straight[i] * straight.a, light[i], light[i] * 0.02);
            EXPECT_NEAR(multiplied[i], light[i], 0.004);
        }
    }
}

TEST(Alpha, ClearPixelsTakeTheColourBesideThem) {
    Layer layer{Image(4, 1), Grid<glm::vec3>(4, 1, glm::vec3(1))};
    layer.light.at(0, 0) = {0, 0.4, 0, 0};
    EXPECT_EQ(develop(layer, {}).at(3, 0), Rgba8(0, 255, 0, 0));
}

TEST(Images, BadFilesAreRefusedWithTheReason) {
    const std::string png = encode_png(Picture(9, 9));
    std::string huge = png;
    huge.replace(16, 8, std::string("\0\0\x20\0\0\0\x20\0", 8));
    const std::pair<std::string, const char*> cases[] = {
        {"", "not a PNG"}, {"some text", "not a PNG"}, {png.substr(0, 50), "cut short"}, {huge, "8192 x 8192 pixels"}};
    for (const auto& [bytes, reason] : cases) {
        try {
            std::ignore = decode_image(bytes);
            ADD_FAILURE() << reason;
        } catch (const std::runtime_error& error) {
            EXPECT_NE(std::strstr(error.what(), reason), nullptr) << error.what();
        }
    }
}

struct Decoded {
    std::vector<Picture> frames;
    std::vector<int> delays;
};

Decoded decode_gif(std::string_view bytes) {
    const auto read = [](GifFileType* from, GifByteType* to, int size) {
        auto& rest = *static_cast<std::string_view*>(from->UserData);
        const std::size_t count = rest.copy(reinterpret_cast<char*>(to), size);
        rest.remove_prefix(count);
        return static_cast<int>(count);
    };
    GifFileType* const file = DGifOpen(&bytes, read, nullptr);
    if (file == nullptr || DGifSlurp(file) != GIF_OK) throw std::runtime_error("not a GIF");
    Decoded decoded;
    Picture shown(file->SWidth, file->SHeight);
    for (int i = 0; i < file->ImageCount; ++i) {
        GraphicsControlBlock control{};
        DGifSavedExtensionToGCB(file, i, &control);
        for (std::size_t p = 0; p < shown.pixels.size(); ++p) {
            const int index = file->SavedImages[i].RasterBits[p];
            const GifColorType color = file->SColorMap->Colors[index];
            if (index != control.TransparentColor) shown.pixels[p] = {color.Red, color.Green, color.Blue, 255};
        }
        decoded.frames.push_back(shown);
        decoded.delays.push_back(control.DelayTime);
    }
    DGifCloseFile(file, nullptr);
    return decoded;
}

TEST(Gif, KeepsAFewColoursExactlyAndKeepsTime) {
    std::vector<Picture> frames(6, Picture(7, 5, {20, 22, 29, 255}));
    for (int i = 0; i < 6; ++i) frames[i].at(i, i % 5) = Rgba8(255, 40 * i, 3, 255);
    const std::string bytes = encode_gif(frames, 30);
    const Decoded decoded = decode_gif(bytes);
    ASSERT_EQ(decoded.delays, (std::vector{3, 4, 3, 3, 4, 3}));
    for (int i = 0; i < 6; ++i) EXPECT_EQ(decoded.frames[i].pixels, frames[i].pixels) << i;
    EXPECT_NE(bytes.find("NETSCAPE2.0"), std::string::npos) << "it loops";
}

TEST(Gif, DithersGradientsSoThatPatchesKeepTheirMean) {
    // 65,536 colours leave each of 255 entries a square of side 16, and so an error of 4 without dithering.
    Picture gradient(256, 256);
    for (int i = 0; i < 256 * 256; ++i) gradient.pixels[i] = Rgba8(i % 256, i / 256, 90, 255);
    const Picture decoded = decode_gif(encode_gif({&gradient, 1}, 25)).frames.at(0);
    double error = 0;
    for (int patch = 0; patch < 64 * 64; ++patch) {
        glm::ivec4 difference(0);
        for (int i = 0; i < 16; ++i) {
            const int x = patch % 64 * 4 + i % 4;
            const int y = patch / 64 * 4 + i / 4;
            difference += glm::ivec4(decoded.at(x, y)) - glm::ivec4(gradient.at(x, y));
        }
        error += (std::abs(difference.r) + std::abs(difference.g)) / (2.0 * 16 * 64 * 64);
    }
    EXPECT_LT(error, 2);
}

}  // namespace
}  // namespace dfx::raster
