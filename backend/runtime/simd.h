#pragma once

#include <cstdint>
#include <vector>

namespace dfx::runtime {

/// An instruction set for the VM. All give the same results. Baseline is what the compiler assumes of every processor.
enum class Simd : std::uint8_t { Baseline, Sse4, Avx2, Avx512 };

/// The fastest that this processor runs.
[[nodiscard]] Simd best_simd();

/// All that this processor runs, slowest first.
[[nodiscard]] std::vector<Simd> supported_simd();

}  // namespace dfx::runtime
