#include "backend/raster/palette.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <limits>

namespace dfx::raster {
namespace {

constexpr unsigned cache_bits = 20;
constexpr int refinements = 4;

std::uint32_t packed(Rgba8 pixel) {
    return pixel.r << 16U | pixel.g << 8U | pixel.b;
}

float squared(glm::vec3 v) {
    return glm::dot(v, v);
}

struct Swatch {
    glm::vec3 color;
    float weight;
};

/// The colours in use, to six bits a channel, the commonest first. Weights grow more slowly than areas do, so that a
/// small bright flame gets its share of the palette beside a wide dim ground.
std::vector<Swatch> histogram(std::span<const Picture> frames) {
    struct Cell {
        glm::dvec4 total{0};  ///< colours, and their count
        Rgba8 leader{0};      ///< the colour of the majority, if there is one (Boyer and Moore)
        int lead = 0;
    };
    std::vector<Cell> cells(std::size_t{1} << 18U);
    for (const Picture& frame : frames) {
        for (const Rgba8 pixel : frame.pixels) {
            Cell& cell = cells[(pixel.r / 4 * 64 + pixel.g / 4) * 64 + pixel.b / 4];
            cell.total += glm::dvec4(pixel.r, pixel.g, pixel.b, 1);
            if (cell.lead == 0) cell.leader = pixel;
            cell.lead += cell.leader == pixel ? 1 : -1;
        }
    }
    std::erase_if(cells, [](const Cell& cell) { return cell.total.w == 0; });
    std::ranges::stable_sort(cells, std::greater(), [](const Cell& cell) { return cell.total.w; });
    std::vector<Swatch> swatches;
    swatches.reserve(cells.size());
    for (const Cell& cell : cells) {
        swatches.push_back({cell.total / cell.total.w, static_cast<float>(std::pow(cell.total.w, 0.7))});
    }
    swatches.front().color = cells.front().leader;
    return swatches;
}

struct Cluster {
    std::span<Swatch> swatches;
    glm::vec3 mean{0};
    glm::vec3 error{0};  ///< the weighted sum of squares about the mean

    explicit Cluster(std::span<Swatch> members) : swatches(members) {
        glm::dvec4 total(0);
        for (const auto& [color, weight] : swatches) total += glm::vec4(color, 1) * weight;
        mean = total / total.w;
        if (swatches.size() == 1) return;
        for (const auto& [color, weight] : swatches) error += (color - mean) * (color - mean) * weight;
    }

    [[nodiscard]] float total_error() const { return error.r + error.g + error.b; }
};

/// Splits the worst cluster across its widest axis, until there are enough.
std::vector<glm::vec3> split(std::span<Swatch> swatches, std::size_t count) {
    std::vector<Cluster> clusters;
    if (!swatches.empty()) clusters.emplace_back(swatches);
    while (!clusters.empty() && clusters.size() < count) {
        Cluster& worst = *std::ranges::max_element(clusters, {}, &Cluster::total_error);
        const glm::vec3 error = worst.error;
        const int axis = error.r >= std::max(error.g, error.b) ? 0 : (error.g >= error.b ? 1 : 2);
        const std::span<Swatch> all = worst.swatches;
        const auto is_low = [&](const Swatch& swatch) { return swatch.color[axis] < worst.mean[axis]; };
        const std::size_t low = std::stable_partition(all.begin(), all.end(), is_low) - all.begin();
        if (low == 0 || low == all.size()) break;
        worst = Cluster(all.first(low));
        clusters.emplace_back(all.subspan(low));
    }
    std::vector<glm::vec3> means;
    means.reserve(clusters.size());
    for (const Cluster& cluster : clusters) means.push_back(cluster.mean);
    return means;
}

/// The position of the least of the errors, none of which is negative. Those within 0.003% count as equal.
std::uint8_t least(const Palette::Numbers& errors) {
    std::int32_t best = std::numeric_limits<std::int32_t>::max();
    for (std::int32_t i = 0; i < std::ssize(errors); ++i)
        best = std::min(best, (std::bit_cast<std::int32_t>(errors[i]) & ~0xFF) | i);
    return static_cast<std::uint8_t>(best);
}

/// The 8 x 8 Bayer matrix.
unsigned threshold(unsigned x, unsigned y) {
    unsigned value = 0;
    for (unsigned bit = 0; bit < 3; ++bit) value = value * 4 + ((x ^ y) >> bit & 1U) * 2 + (y >> bit & 1U);
    return value;
}

}  // namespace

Palette::Channels::Channels(std::span<const glm::vec3> colors) {
    for (std::size_t i = 0; i < red.size(); ++i) {
        const glm::vec3 color = colors[i < colors.size() ? i : 0];
        red[i] = color.r;
        green[i] = color.g;
        blue[i] = color.b;
    }
}

std::uint8_t Palette::Channels::nearest(glm::vec3 wanted) const {
    Numbers errors;
    for (std::size_t i = 0; i < errors.size(); ++i) errors[i] = squared((*this)[i] - wanted);
    return least(errors);
}

Palette::Palette(std::span<const Picture> frames, std::size_t most_colors) : recent_(std::size_t{1} << cache_bits) {
    std::vector<Swatch> swatches = histogram(frames);
    std::vector<glm::vec3> means = split(std::span(swatches).subspan(1), most_colors - 1);
    means.insert(means.begin(), swatches.front().color);
    for (int round = 0; round < refinements; ++round) {
        std::vector<glm::dvec4> totals(means.size(), glm::dvec4(0));
        const Channels channels(means);
        for (const auto& [color, weight] : swatches) totals[channels.nearest(color)] += glm::vec4(color, 1) * weight;
        for (std::size_t i = 1; i < means.size(); ++i) {
            if (totals[i].w > 0) means[i] = totals[i] / totals[i].w;
        }
    }
    for (glm::vec3& mean : means) colors_.emplace_back(mean = glm::round(mean));
    channels_ = Channels(means);
}

Palette::Mixture Palette::mixture_for(Rgba8 pixel) const {
    // A mixture of colours that are far apart shows as a pattern, which counts against it.
    constexpr float pattern_cost = 0.15F;
    const glm::vec3 wanted(pixel);
    const std::uint8_t first = channels_.nearest(wanted);
    const glm::vec3 base = channels_[first];
    const glm::vec3 missing = wanted - base;
    Numbers errors, shares;
    for (std::size_t i = 0; i < errors.size(); ++i) {
        // The colours are whole numbers, so only a step of nothing is shorter than 1.
        const glm::vec3 step = channels_[i] - base;
        const float along = std::max(glm::dot(missing, step), 0.0F);
        shares[i] = along / std::max(squared(step), 1.0F);
        errors[i] = squared(missing - step * shares[i]) + pattern_cost * along * (1 - shares[i]);
    }
    const std::uint8_t second = least(errors);
    return {packed(pixel), first, second, static_cast<std::uint8_t>(std::lround(shares[second] * 64))};
}

std::uint8_t Palette::dithered(Rgba8 pixel, int x, int y) {
    const std::uint32_t color = packed(pixel);
    Mixture& mixture = recent_[color * 0x9E3779B1U >> (32 - cache_bits)];
    if (mixture.color != color) mixture = mixture_for(pixel);
    return threshold(x, y) < mixture.share ? mixture.second : mixture.first;
}

}  // namespace dfx::raster
