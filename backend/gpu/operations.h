#pragma once

#include <string>

#include "backend/asset/program.h"

/// The pure instructions as GLSL functions on words, made from the very code that the VM's kernels are.
namespace dfx::gpu {

/// That of `SampleCurve` is `sample_segment`, which takes a time and then each CurveChannel::Row.
[[nodiscard]] std::string glsl_definition(asset::Opcode op);
[[nodiscard]] std::string glsl_name(asset::Opcode op);

/// A literal.
[[nodiscard]] std::string glsl_word(std::uint32_t word);

}  // namespace dfx::gpu
