#include "backend/gpu/vulkan/objects.h"

#include <array>

#include "backend/gpu/vulkan/spirv.h"

namespace dfx::vulkan {
namespace {

using Memory = dfx_gpu::Memory;

constexpr VkDescriptorType table_type = VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC;

/// The properties to try for, best first.
std::array<VkMemoryPropertyFlags, 2> wishes_for(Memory kind) {
    constexpr VkMemoryPropertyFlags local = VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT;
    constexpr VkMemoryPropertyFlags mapped = VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
    if (kind == Memory::Device) return {local, local};
    return {mapped | (kind == Memory::Tables ? local : VkMemoryPropertyFlags{VK_MEMORY_PROPERTY_HOST_CACHED_BIT}),
            mapped};
}

VkResult allocate(const Context& vk, Buffer& made, Memory kind) {
    VkMemoryRequirements needs{};
    vk.vkGetBufferMemoryRequirements(vk.handles.device, *made.buffer, &needs);
    const VkMemoryAllocateFlagsInfo flags{.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO,
                                          .flags = VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT};
    VkResult result = VK_ERROR_OUT_OF_DEVICE_MEMORY;
    // Vulkan lists types with fewer properties first, so the first that fits a wish is the one to take.
    for (const VkMemoryPropertyFlags wish : wishes_for(kind)) {
        for (std::uint32_t i = 0; i < vk.memory.memoryTypeCount && result != VK_SUCCESS; ++i) {
            const VkMemoryType& type = vk.memory.memoryTypes[i];
            if ((needs.memoryTypeBits >> i & 1) == 0 || (type.propertyFlags & wish) != wish) continue;
            if (needs.size <= vk.memory.memoryHeaps[type.heapIndex].size)
                result = made.memory.make(
                    vk.vkAllocateMemory,
                    VkMemoryAllocateInfo{VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, &flags, needs.size, i});
            break;
        }
    }
    return result;
}

void describe_table(const Context& vk, const Layout& layout, Buffer& made) {
    const VkDescriptorPoolSize size{table_type, 1};
    vk.check(made.pool.make(vk.vkCreateDescriptorPool,
                            VkDescriptorPoolCreateInfo{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                                       .maxSets = 1,
                                                       .poolSizeCount = 1,
                                                       .pPoolSizes = &size}),
             "make a descriptor pool");
    const VkDescriptorSetAllocateInfo info{VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, nullptr, *made.pool, 1,
                                           &*layout.of_set};
    vk.check(vk.vkAllocateDescriptorSets(vk.handles.device, &info, &made.table), "make a descriptor set");
    const VkDescriptorBufferInfo range{*made.buffer, 0, dfx_gpu::max_table_bytes};
    const VkWriteDescriptorSet write{.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                     .dstSet = made.table,
                                     .descriptorCount = 1,
                                     .descriptorType = table_type,
                                     .pBufferInfo = &range};
    vk.vkUpdateDescriptorSets(vk.handles.device, 1, &write, 0, nullptr);
}

}  // namespace

Layout::Layout(const Context& vk) : of_set(vk), of_pipeline(vk) {
    const VkDescriptorSetLayoutBinding table{0, table_type, 1, VK_SHADER_STAGE_COMPUTE_BIT};
    const VkDescriptorSetLayoutCreateInfo set{
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO, .bindingCount = 1, .pBindings = &table};
    vk.check(of_set.make(vk.vkCreateDescriptorSetLayout, set), "make a layout");
    const VkPipelineLayoutCreateInfo pipeline{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, .setLayoutCount = 1, .pSetLayouts = &*of_set};
    vk.check(of_pipeline.make(vk.vkCreatePipelineLayout, pipeline), "make a layout");
}

Buffer::Buffer(const Context& vk, const Layout& layout, std::uint64_t size, Memory kind)
    : dfx_gpu::Buffer{}, memory(vk), buffer(vk), pool(vk) {
    constexpr std::uint64_t mebibyte = 1U << 20U;
    const std::string action = "allocate " + std::to_string((size + mebibyte - 1) / mebibyte) + " MiB";
    if (size > vk.largest_allocation) {
        throw Failure(DFX_OUT_OF_MEMORY, vk.name + " could not " + action + ": its buffers have " +
                                             std::to_string(vk.largest_allocation / mebibyte) + " MiB at most");
    }
    // A table's range is always the whole of what it may be, even at the end of the buffer.
    const VkBufferCreateInfo info{
        .sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
        .size = size + (kind == Memory::Tables ? dfx_gpu::max_table_bytes : 0),
        .usage = VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT |
                 VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT |
                 VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT |
                 VkBufferUsageFlags(kind == Memory::Tables ? VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT
                                                           : VK_BUFFER_USAGE_VERTEX_BUFFER_BIT)};
    vk.check(buffer.make(vk.vkCreateBuffer, info), action);
    vk.check(allocate(vk, *this, kind), action);
    vk.check(vk.vkBindBufferMemory(vk.handles.device, *buffer, *memory, 0), action);
    if (kind != Memory::Device)
        vk.check(vk.vkMapMemory(vk.handles.device, *memory, 0, VK_WHOLE_SIZE, 0, &mapped), action);
    if (kind == Memory::Tables) describe_table(vk, layout, *this);
    const VkBufferDeviceAddressInfo whose{VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO, nullptr, *buffer};
    address = vk.vkGetBufferDeviceAddress(vk.handles.device, &whose);
    handle = reinterpret_cast<std::uint64_t>(*buffer);
}

Pipeline::Pipeline(const Context& vk, const Layout& layout, const char* glsl) : pipeline(vk) {
    const std::vector<std::uint32_t> code = compile_to_spirv(glsl, vk.shader_definitions.c_str());
    Unique<VkShaderModule, &Context::vkDestroyShaderModule> shader(vk);
    const VkShaderModuleCreateInfo source{.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                          .codeSize = code.size() * sizeof code[0],
                                          .pCode = code.data()};
    vk.check(shader.make(vk.vkCreateShaderModule, source), "load a shader");
    const VkComputePipelineCreateInfo info{.sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
                                           .stage = {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                                                     .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                                                     .module = *shader,
                                                     .pName = "main"},
                                           .layout = *layout.of_pipeline};
    const auto create = [&](VkDevice device, const VkComputePipelineCreateInfo* one, std::nullptr_t, VkPipeline* made) {
        return vk.vkCreateComputePipelines(device, VK_NULL_HANDLE, 1, one, nullptr, made);
    };
    vk.check(pipeline.make(create, info), "compile a shader");
}

Commands::Commands(const Context& vk) : pool(vk), fence(vk) {
    const VkCommandPoolCreateInfo pool_info{VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO, nullptr,
                                            VK_COMMAND_POOL_CREATE_TRANSIENT_BIT, vk.handles.queue_family};
    vk.check(pool.make(vk.vkCreateCommandPool, pool_info), "make a command pool");
    vk.check(fence.make(vk.vkCreateFence, VkFenceCreateInfo{VK_STRUCTURE_TYPE_FENCE_CREATE_INFO}), "make a fence");
    const VkCommandBufferAllocateInfo info{VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, nullptr, *pool,
                                           VK_COMMAND_BUFFER_LEVEL_PRIMARY, 1};
    vk.check(vk.vkAllocateCommandBuffers(vk.handles.device, &info, &buffer), "make a command buffer");
}

}  // namespace dfx::vulkan
