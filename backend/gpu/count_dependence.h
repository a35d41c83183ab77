#pragma once

#include <map>

#include "backend/runtime/state.h"

namespace dfx::gpu {

/// Finds out whether a system or emitter stack really needs a count that only the device knows.
///
/// Nearly every emitter reads its number of particles, to complete when it has none. While it is active that decides
/// nothing, which shows when all else that the stack reads is folded in as constants.
class CountDependence {
public:
    [[nodiscard]] bool operator()(const runtime::Routine& routine, const runtime::InstanceState& instance);

private:
    std::map<const runtime::Routine*, asset::Program> programs_;
};

}  // namespace dfx::gpu
