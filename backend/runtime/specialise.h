#pragma once

#include <optional>
#include <vector>

#include "backend/runtime/routine.h"

namespace dfx::runtime {

/// How often a value has to be computed: when linking, once a run, or for each lane.
enum class Rate : std::uint8_t { Constant, Uniform, Varying };

/// An instruction of a program whose names are bound. One that has been joined to another has become a constant.
struct Node : asset::Instruction {
    Rate rate = Rate::Constant;
    Place place;                      ///< of a Load or a Store
    std::uint32_t function = 0;       ///< of a Call: the host's number for it
    std::optional<Special> compound;  ///< replaces `op`, and has three operands

    [[nodiscard]] std::span<const std::uint32_t> inputs() const {
        return {operands.data(), compound ? operands.size() : asset::info(op).operands};
    }
};

/// The first half of `link`: binds names, folds constants, keeps only the `If` regions that are worth skipping, and
/// joins instructions into compound ones.
[[nodiscard]] std::pmr::vector<Node> specialise(const asset::Program& program, std::span<const Word> values,
                                                Bindings& bindings, const Resources& resources, const Kernels& kernels,
                                                Memory* memory);

}  // namespace dfx::runtime
