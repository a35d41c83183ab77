#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

namespace dfx::bench {

/// The text of a generated `.dfs` file, split around one literal in the spawn stack of its middle emitter.
struct SyntheticSystem {
    std::string before;
    std::string after;
    std::size_t emitters = 0;

    /// The whole file. Two values of `literal` give files that differ by a value edit and nothing else.
    [[nodiscard]] std::string text(int literal = 1) const { return before + std::to_string(literal) + after; }
};

/// A system of `lines` lines, give or take half an emitter, that builds without warnings against the stock library.
/// Its emitters, of about 60 lines each, are drawn independently from a grammar, so they differ in modules, switches,
/// curves, dynamic inputs, expressions and renderers. The same arguments give the same text on every platform.
[[nodiscard]] SyntheticSystem synthetic_system(std::size_t lines, std::uint32_t seed);

/// A GLSL compute shader of 80 lines that updates particles: the work of one stack, for a peer compiler.
[[nodiscard]] std::string synthetic_shader(std::uint32_t seed);

}  // namespace dfx::bench
