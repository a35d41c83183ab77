#include "backend/raster/gif.h"

#include <gif_lib.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <memory>
#include <stdexcept>
#include <utility>

#include "backend/raster/palette.h"

namespace dfx::raster {
namespace {

/// The index that shows the frame before.
constexpr std::uint8_t unchanged = 255;

/// A change that is smaller than the dither's own steps is not worth its bytes.
bool looks_alike(Rgba8 a, Rgba8 b) {
    return std::max({std::abs(a.r - b.r), std::abs(a.g - b.g), std::abs(a.b - b.b)}) <= 2;
}

void check(int result) {
    if (result == GIF_ERROR) throw std::runtime_error("there is not enough memory to encode the GIF");
}

int append(GifFileType* file, const GifByteType* data, int size) try {
    static_cast<std::string*>(file->UserData)->append(reinterpret_cast<const char*>(data), size);
    return size;
} catch (const std::bad_alloc&) {
    return 0;
}

void put_header(GifFileType* file, const Picture& frame, const Palette& palette) {
    std::array<GifColorType, 256> colors{};
    for (std::size_t i = 0; i < palette.colors().size(); ++i) {
        const glm::vec<3, GifByteType> color = palette.colors()[i];
        colors[i] = {color.r, color.g, color.b};
    }
    const ColorMapObject map{.ColorCount = 256, .BitsPerPixel = 8, .Colors = colors.data()};
    EGifSetGifVersion(file, true);
    check(EGifPutScreenDesc(file, frame.width, frame.height, 8, 0, &map));

    constexpr std::array<GifByteType, 3> for_ever{1, 0, 0};
    check(EGifPutExtensionLeader(file, APPLICATION_EXT_FUNC_CODE));
    check(EGifPutExtensionBlock(file, 11, "NETSCAPE2.0"));
    check(EGifPutExtensionBlock(file, for_ever.size(), for_ever.data()));
    check(EGifPutExtensionTrailer(file));
}

void put_frame(GifFileType* file, Grid<std::uint8_t> indices, int hundredths) {
    const GraphicsControlBlock control{
        .DisposalMode = DISPOSE_DO_NOT, .DelayTime = hundredths, .TransparentColor = unchanged};
    std::array<GifByteType, 4> block{};
    EGifGCBToExtension(&control, block.data());
    check(EGifPutExtension(file, GRAPHICS_EXT_FUNC_CODE, block.size(), block.data()));
    check(EGifPutImageDesc(file, 0, 0, indices.width, indices.height, false, nullptr));
    check(EGifPutLine(file, indices.pixels.data(), static_cast<int>(indices.pixels.size())));
}

}  // namespace

std::string encode_gif(std::span<const Picture> frames, double frames_per_second) {
    Palette palette(frames, unchanged);
    std::string bytes;
    const auto close = [](GifFileType* open) { EGifCloseFile(open, nullptr); };
    std::unique_ptr<GifFileType, decltype(close)> file(EGifOpen(&bytes, append, nullptr));
    if (!file) check(GIF_ERROR);
    put_header(file.get(), frames.front(), palette);

    const auto start_of = [&](std::size_t frame) {
        return std::lround(static_cast<double>(frame) * 100 / frames_per_second);
    };
    Picture written = frames.front();
    for (std::size_t i = 0; i < frames.size(); ++i) {
        Grid<std::uint8_t> indices(written.width, written.height, unchanged);
        for (int y = 0; y < written.height; ++y) {
            for (int x = 0; x < written.width; ++x) {
                const Rgba8 pixel = frames[i].at(x, y);
                if (i > 0 && looks_alike(written.at(x, y), pixel)) continue;
                written.at(x, y) = pixel;
                indices.at(x, y) = palette.dithered(pixel, x, y);
            }
        }
        put_frame(file.get(), std::move(indices), static_cast<int>(start_of(i + 1) - start_of(i)));
    }
    check(EGifCloseFile(file.release(), nullptr));
    return bytes;
}

}  // namespace dfx::raster
