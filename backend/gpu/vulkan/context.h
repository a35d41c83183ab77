#pragma once

#include <vulkan/vulkan_core.h>

#include <stdexcept>
#include <string>

#include "dfx_gpu.h"

namespace dfx::vulkan {

class Failure : public std::runtime_error {
public:
    Failure(dfx_status its_status, const std::string& message) : std::runtime_error(message), status(its_status) {}
    dfx_status status;
};

// clang-format off
#define DFX_DEVICE_FUNCTIONS(X) \
    X(vkAllocateCommandBuffers) X(vkAllocateDescriptorSets) X(vkAllocateMemory) X(vkBeginCommandBuffer) \
    X(vkBindBufferMemory) X(vkCmdBindDescriptorSets) X(vkCmdBindPipeline) X(vkCmdCopyBuffer) X(vkCmdDispatchIndirect) \
    X(vkCmdFillBuffer) X(vkCmdPipelineBarrier) X(vkCreateBuffer) X(vkCreateCommandPool) X(vkCreateComputePipelines) \
    X(vkCreateDescriptorPool) X(vkCreateDescriptorSetLayout) X(vkCreateFence) X(vkCreatePipelineLayout) \
    X(vkCreateShaderModule) X(vkDestroyBuffer) X(vkDestroyCommandPool) X(vkDestroyDescriptorPool) \
    X(vkDestroyDescriptorSetLayout) X(vkDestroyFence) X(vkDestroyPipeline) X(vkDestroyPipelineLayout) \
    X(vkDestroyShaderModule) X(vkEndCommandBuffer) X(vkFreeMemory) X(vkGetBufferDeviceAddress) \
    X(vkGetBufferMemoryRequirements) X(vkGetFenceStatus) X(vkMapMemory) X(vkQueueSubmit) X(vkResetCommandPool) \
    X(vkResetFences) X(vkUpdateDescriptorSets) X(vkWaitForFences)
// clang-format on

/// A Vulkan device and queue, the host's or our own, with its functions. Failures throw Failure.
class Context {
public:
    explicit Context(const dfx_gpu_options& options);
    Context(const Context&) = delete;
    Context& operator=(const Context&) = delete;

    /// `action` completes "could not ...".
    void check(VkResult result, std::string_view action) const;

    dfx_vulkan handles{};
    std::string name = "Vulkan";
    std::string shader_definitions;  ///< which shaders/common.glsl heeds
    VkPhysicalDeviceMemoryProperties memory{};
    VkDeviceSize largest_allocation = 0;

#define DFX_DECLARE(function) PFN_##function function = nullptr;
    DFX_DEVICE_FUNCTIONS(DFX_DECLARE)
#undef DFX_DECLARE

private:
    /// Destroyed even if the constructor throws.
    struct Owned {
        VkInstance instance = VK_NULL_HANDLE;
        VkDevice device = VK_NULL_HANDLE;
        ~Owned();
    };

    void make_own_device(bool allows_software);
    void load_functions();

    Owned owned_;
};

}  // namespace dfx::vulkan
