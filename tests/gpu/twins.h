#pragma once

#include <gtest/gtest.h>

#include <functional>

#include "backend/gpu/executor.h"
#include "backend/runtime/instance.h"
#include "tests/gpu/vulkan_host.h"

namespace dfx::test {

/// One device and executor for a whole test, so that its effects share their pipelines.
struct Device {
    VulkanHost::Gpu gpu = VulkanHost::get().make_gpu();
    gpu::Executor executor{*gpu};
};

/// The source with every emitter asking for the GPU, and for the IDs by which its particles are compared.
[[nodiscard]] std::string all_on_gpu(const std::string& source);

/// An effect played twice, by the VM and on the device.
class Twins {
public:
    /// docs/gpu.md states it: of a value's size, or of 1 if that is more.
    static constexpr double tolerance = 1e-4;

    Twins(Device& device, std::string_view asset);

    void both(const std::function<void(runtime::Instance&)>& act);
    Twins& frames(int count, float seconds = 0.1F);

    /// Whether the counts, the births and every attribute of every particle are the same.
    [[nodiscard]] testing::AssertionResult agree();
    /// For each emitter "gpu", or why not.
    [[nodiscard]] std::vector<std::string> placement() const;

    runtime::Effect effect;
    runtime::Instance on_cpu{effect, 7};
    runtime::Instance on_gpu{effect, 7};

private:
    runtime::Machine plain_, with_device_;
};

}  // namespace dfx::test
