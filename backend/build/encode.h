#pragma once

#include <string>

#include "compiler/plan/plan.h"

namespace dfx {

/// A part of the plan as a chunk of the asset. With `strip` it lacks the source text that decompiling needs.
[[nodiscard]] std::string encode_chunk(const plan::System& system, bool strip);
[[nodiscard]] std::string encode_chunk(const plan::Emitter& emitter, bool strip);

}  // namespace dfx
