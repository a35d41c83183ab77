#pragma once

#include <functional>
#include <vector>

#include "tests/gpu/vulkan_host.h"

namespace dfx::test {

/// A game's renderer at its least: a white pixel at the x and y of each particle, by one indirect draw.
class Squares {
public:
    static constexpr std::uint32_t side = 16;

    explicit Squares(const dfx_vulkan& vulkan) : vulkan_(vulkan), device_(vulkan.device) {}
    Squares(const Squares&) = delete;
    Squares& operator=(const Squares&) = delete;
    ~Squares();

    /// The picture, row by row.
    [[nodiscard]] std::vector<std::uint8_t> draw(const dfx_gpu_array& positions);

private:
    template <class Info, class Handle>
    Handle make(VkResult (*create)(VkDevice, const Info*, const VkAllocationCallbacks*, Handle*),
                void (*destroy)(VkDevice, Handle, const VkAllocationCallbacks*), const Info& info);
    VkDeviceMemory allocate(const VkMemoryRequirements& needs, VkMemoryPropertyFlags properties);
    VkPipeline make_pipeline();

    const dfx_vulkan& vulkan_;
    VkDevice device_;
    std::vector<std::function<void()>> endings_;
};

}  // namespace dfx::test
