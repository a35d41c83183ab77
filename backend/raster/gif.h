#pragma once

#include <span>

#include "backend/raster/image.h"

namespace dfx::raster {

/// Viewers slow down anything faster.
constexpr double max_gif_rate = 50;

/// An endless loop of one or more opaque frames of one size. Delays are whole hundredths of a second, rounded so that
/// the animation does not drift.
[[nodiscard]] std::string encode_gif(std::span<const Picture> frames, double frames_per_second);

}  // namespace dfx::raster
