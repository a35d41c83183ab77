#pragma once

#include "backend/gpu/executor.h"

namespace dfx::gpu {

/// `runtime::Executor::admit`.
[[nodiscard]] std::unique_ptr<runtime::Resident> make_resident(Executor& executor, runtime::InstanceState& instance);

}  // namespace dfx::gpu
