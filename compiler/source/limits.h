#pragma once

#include <cstddef>

/// Input past one of these is refused at once. docs/language.md lists them for users.
namespace dfx::limits {

/// Of one file, and of a system's emitters with their bases.
inline constexpr std::size_t file_bytes = std::size_t{64} << 20;
/// The depth of a value, an HLSL expression or a block. Later phases recurse that deep.
inline constexpr int nesting = 256;
/// Files in a chain of `Parent`s or of libraries.
inline constexpr std::size_t include_depth = 128;
/// IR instructions in one module body or stack after inlining.
inline constexpr std::size_t inlined_instructions = 1'000'000;
/// Tokens in one HLSL body after macro expansion.
inline constexpr std::size_t hlsl_tokens = 1'000'000;
/// Errors reported for one file before it is given up.
inline constexpr std::size_t errors = 200;
/// Warnings reported for one file.
inline constexpr std::size_t warnings = 1000;
/// The bytes of a parameter's group, with those around it.
inline constexpr std::size_t group_label = 1024;
/// Among more names than this, none is suggested for a misspelt one.
inline constexpr std::size_t suggestions = 500;

}  // namespace dfx::limits
