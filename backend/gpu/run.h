#pragma once

#include <functional>

#include "backend/gpu/interface_store.h"
#include "backend/gpu/particle_store.h"
#include "backend/runtime/turn.h"

namespace dfx::gpu {

/// One dispatch of a stack: what its lanes are, and what its places stand for.
struct Run {
    /// A word of the state that each lane has for itself.
    struct LaneWord {
        std::uint32_t state;
        Pointer words;
    };

    Executor& executor;
    InterfaceStore& interfaces;
    runtime::Site& site;
    ParticleStore& particles;
    /// Gives the particles of any emitter, for a ParticleRead.
    std::function<ParticleStore&(std::uint32_t emitter)> particles_of;

    Pointer lane_count = particles.counter(at::alive);
    Pointer groups = particles.counter(at::living_groups);
    bool is_of_newborn = false;
    Queue::Rows feeds;
    std::span<const LaneWord> lane_words;
    const runtime::Stage::Filter* filter = nullptr;
    /// Of the columns that the site lists.
    Queue::Rows snapshot;

    void dispatch(const runtime::Routine& routine, Kernel& kernel) const;
};

/// Whether the results depend on a column or feed. The linker, which has seen the values, often knows that they do not.
[[nodiscard]] bool needs(const runtime::Routine& routine, const Shader& shader, runtime::Place place);

/// Completes "it ...", if the routine cannot run as that kernel; else empty.
[[nodiscard]] std::string why_not(const runtime::Routine& routine, const Kernel& kernel);

}  // namespace dfx::gpu
