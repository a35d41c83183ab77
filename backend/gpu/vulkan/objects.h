#pragma once

#include "backend/gpu/device.h"
#include "backend/gpu/vulkan/context.h"

/// The Vulkan objects that the executor's buffers, pipelines and submissions are. Failures throw Failure.
namespace dfx::vulkan {

/// Owns a handle, which `Context::*destroy` ends.
template <class Handle, auto destroy>
class Unique {
public:
    explicit Unique(const Context& context) : context_(context) {}
    Unique(const Unique&) = delete;
    Unique& operator=(const Unique&) = delete;
    ~Unique() {
        if (handle_ != VK_NULL_HANDLE) (context_.*destroy)(context_.handles.device, handle_, nullptr);
    }

    /// With a function such as vkCreateBuffer, whose output is undefined if it fails.
    template <class Create, class Info>
    VkResult make(Create create, const Info& info) {
        Handle made = VK_NULL_HANDLE;
        const VkResult result = create(context_.handles.device, &info, nullptr, &made);
        if (result >= 0) handle_ = made;
        return result;
    }

    [[nodiscard]] const Handle& operator*() const { return handle_; }

private:
    const Context& context_;
    Handle handle_ = VK_NULL_HANDLE;
};

/// What all pipelines have in common: one table.
struct Layout {
    explicit Layout(const Context& vk);

    Unique<VkDescriptorSetLayout, &Context::vkDestroyDescriptorSetLayout> of_set;
    Unique<VkPipelineLayout, &Context::vkDestroyPipelineLayout> of_pipeline;
};

/// Something that commands refer to, and that has to outlast them.
struct Resource {
    virtual ~Resource() = default;
};

struct Buffer final : Resource, dfx_gpu::Buffer {
    Buffer(const Context& vk, const Layout& layout, std::uint64_t size, dfx_gpu::Memory kind);

    Unique<VkDeviceMemory, &Context::vkFreeMemory> memory;
    Unique<VkBuffer, &Context::vkDestroyBuffer> buffer;
    Unique<VkDescriptorPool, &Context::vkDestroyDescriptorPool> pool;
    VkDescriptorSet table = VK_NULL_HANDLE;  ///< for `Tables`
};

struct Pipeline final : Resource, dfx_gpu::Pipeline {
    Pipeline(const Context& vk, const Layout& layout, const char* glsl);

    Unique<VkPipeline, &Context::vkDestroyPipeline> pipeline;
};

/// A command buffer and the fence of its submission.
struct Commands {
    explicit Commands(const Context& vk);

    Unique<VkCommandPool, &Context::vkDestroyCommandPool> pool;
    Unique<VkFence, &Context::vkDestroyFence> fence;
    VkCommandBuffer buffer = VK_NULL_HANDLE;
};

}  // namespace dfx::vulkan
