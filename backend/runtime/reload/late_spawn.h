#pragma once

#include <map>

#include "backend/runtime/effect.h"

namespace dfx::runtime {

/// Runs an emitter's spawn stack on particles that are already alive, to give them the attributes that they lack.
///
/// It leaves out what only a birth could compute: whatever comes from a call, a loop or the particle's place among the
/// births. A random draw cannot be repeated, so where a particle still holds its outcome, that is read back.
class LateSpawn {
public:
    LateSpawn(const Effect& effect, Memory* memory) : effect_(effect), memory_(memory) {}

    /// The routine that stores those columns of the emitter for which `is_new` holds, as far as it can. It is ready
    /// to run, and lasts as long as this object.
    [[nodiscard]] const Routine& prepare(const Emitter& emitter, const std::pmr::vector<bool>& is_new);

    /// Allocates nothing.
    void run(const Routine& routine, Columns columns, std::size_t count, const Word* state);

private:
    const Effect& effect_;
    Memory* memory_;
    Machine machine_{nullptr, memory_};
    std::pmr::map<const Emitter*, std::pmr::map<std::pmr::vector<bool>, Routine>> routines_{memory_};
};

}  // namespace dfx::runtime
