#include "tests/gpu/squares.h"

#include <glslang/Public/ResourceLimits.h>
#include <glslang/Public/ShaderLang.h>
#include <glslang/SPIRV/GlslangToSpv.h>

#include <bit>
#include <stdexcept>

namespace dfx::test {
namespace {

constexpr VkFormat format = VK_FORMAT_R8_UNORM;
constexpr VkRect2D area{{0, 0}, {Squares::side, Squares::side}};
constexpr VkImageSubresourceRange whole{VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1};

constexpr const char* vertex_shader = R"(#version 450
    layout(location = 0) in float x;
    layout(location = 1) in float y;
    void main() { gl_Position = vec4((vec2(x, y) + vec2(gl_VertexIndex & 1, gl_VertexIndex >> 1)) / 8.0 - 1.0, 0, 1); })";
constexpr const char* fragment_shader =
    "#version 450\nlayout(location = 0) out vec4 color; void main() { color = vec4(1); }";

std::vector<std::uint32_t> spirv_of(const char* text, EShLanguage stage) {
    glslang::TShader shader(stage);
    shader.setStrings(&text, 1);
    shader.setEnvInput(glslang::EShSourceGlsl, stage, glslang::EShClientVulkan, 100);
    shader.setEnvClient(glslang::EShClientVulkan, glslang::EShTargetVulkan_1_0);
    shader.setEnvTarget(glslang::EShTargetSpv, glslang::EShTargetSpv_1_0);
    if (!shader.parse(GetDefaultResources(), 450, false, EShMsgDefault)) throw std::runtime_error(shader.getInfoLog());
    glslang::TProgram program;
    program.addShader(&shader);
    if (!program.link(EShMsgDefault)) throw std::runtime_error(program.getInfoLog());
    std::vector<std::uint32_t> words;
    glslang::GlslangToSpv(*program.getIntermediate(stage), words);
    return words;
}

}  // namespace

Squares::~Squares() {
    for (; !endings_.empty(); endings_.pop_back()) endings_.back()();
}

template <class Info, class Handle>
Handle Squares::make(VkResult (*create)(VkDevice, const Info*, const VkAllocationCallbacks*, Handle*),
                     void (*destroy)(VkDevice, Handle, const VkAllocationCallbacks*), const Info& info) {
    Handle made = VK_NULL_HANDLE;
    check(create(device_, &info, nullptr, &made));
    endings_.emplace_back([=, this] { destroy(device_, made, nullptr); });
    return made;
}

VkDeviceMemory Squares::allocate(const VkMemoryRequirements& needs, VkMemoryPropertyFlags properties) {
    VkPhysicalDeviceMemoryProperties memory;
    vkGetPhysicalDeviceMemoryProperties(vulkan_.physical_device, &memory);
    std::uint32_t type = 0;
    while ((needs.memoryTypeBits >> type & 1) == 0 ||
           (memory.memoryTypes[type].propertyFlags & properties) != properties)
        ++type;
    return make(vkAllocateMemory, vkFreeMemory, {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, nullptr, needs.size, type});
}

VkPipeline Squares::make_pipeline() {
    const auto stage = [&](const char* text, EShLanguage language, VkShaderStageFlagBits bit) {
        const std::vector<std::uint32_t> code = spirv_of(text, language);
        VkShaderModule module =
            make(vkCreateShaderModule, vkDestroyShaderModule,
                 {VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, nullptr, 0, 4 * code.size(), code.data()});
        return VkPipelineShaderStageCreateInfo{
            VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO, nullptr, 0, bit, module, "main"};
    };
    glslang::InitializeProcess();
    const VkPipelineShaderStageCreateInfo stages[] = {
        stage(vertex_shader, EShLangVertex, VK_SHADER_STAGE_VERTEX_BIT),
        stage(fragment_shader, EShLangFragment, VK_SHADER_STAGE_FRAGMENT_BIT)};
    glslang::FinalizeProcess();

    const VkVertexInputBindingDescription columns[] = {{0, 4, VK_VERTEX_INPUT_RATE_INSTANCE},
                                                       {1, 4, VK_VERTEX_INPUT_RATE_INSTANCE}};
    const VkVertexInputAttributeDescription components[] = {{0, 0, VK_FORMAT_R32_SFLOAT}, {1, 1, VK_FORMAT_R32_SFLOAT}};
    const VkPipelineVertexInputStateCreateInfo input{
        VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO, nullptr, 0, 2, columns, 2, components};
    const VkPipelineInputAssemblyStateCreateInfo strip{VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
                                                       nullptr, 0, VK_PRIMITIVE_TOPOLOGY_TRIANGLE_STRIP};
    const VkViewport viewport{0, 0, side, side, 0, 1};
    const VkPipelineViewportStateCreateInfo view{
        VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO, nullptr, 0, 1, &viewport, 1, &area};
    const VkPipelineRasterizationStateCreateInfo raster{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO, .lineWidth = 1};
    const VkPipelineMultisampleStateCreateInfo samples{VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
                                                       nullptr, 0, VK_SAMPLE_COUNT_1_BIT};
    const VkPipelineColorBlendAttachmentState red{.colorWriteMask = VK_COLOR_COMPONENT_R_BIT};
    const VkPipelineColorBlendStateCreateInfo blend{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO, .attachmentCount = 1, .pAttachments = &red};
    const VkPipelineRenderingCreateInfo target{VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO, nullptr, 0, 1,
                                               &format};
    const VkGraphicsPipelineCreateInfo info{
        VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
        &target,
        0,
        2,
        stages,
        &input,
        &strip,
        nullptr,
        &view,
        &raster,
        &samples,
        nullptr,
        &blend,
        nullptr,
        make(vkCreatePipelineLayout, vkDestroyPipelineLayout, {VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO})};
    VkPipeline pipeline = VK_NULL_HANDLE;
    check(vkCreateGraphicsPipelines(device_, VK_NULL_HANDLE, 1, &info, nullptr, &pipeline));
    endings_.emplace_back([=, this] { vkDestroyPipeline(device_, pipeline, nullptr); });
    return pipeline;
}

std::vector<std::uint8_t> Squares::draw(const dfx_gpu_array& positions) {
    VkMemoryRequirements needs;
    VkImage image = make(vkCreateImage, vkDestroyImage,
                         {VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                          nullptr,
                          0,
                          VK_IMAGE_TYPE_2D,
                          format,
                          {side, side, 1},
                          1,
                          1,
                          VK_SAMPLE_COUNT_1_BIT,
                          VK_IMAGE_TILING_OPTIMAL,
                          VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT});
    vkGetImageMemoryRequirements(device_, image, &needs);
    check(vkBindImageMemory(device_, image, allocate(needs, 0), 0));
    VkBuffer pixels =
        make(vkCreateBuffer, vkDestroyBuffer,
             {VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, nullptr, 0, side * side, VK_BUFFER_USAGE_TRANSFER_DST_BIT});
    vkGetBufferMemoryRequirements(device_, pixels, &needs);
    VkDeviceMemory visible =
        allocate(needs, VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT);
    check(vkBindBufferMemory(device_, pixels, visible, 0));

    const VkCommandBufferAllocateInfo one{
        VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, nullptr,
        make(vkCreateCommandPool, vkDestroyCommandPool, {VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO}),
        VK_COMMAND_BUFFER_LEVEL_PRIMARY, 1};
    VkCommandBuffer commands = VK_NULL_HANDLE;
    check(vkAllocateCommandBuffers(device_, &one, &commands));
    const VkCommandBufferBeginInfo begin{VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
    check(vkBeginCommandBuffer(commands, &begin));
    const auto transition = [&](VkImageLayout from, VkImageLayout to) {
        const VkImageMemoryBarrier barrier{VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                           nullptr,
                                           VK_ACCESS_MEMORY_WRITE_BIT,
                                           VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT,
                                           from,
                                           to,
                                           VK_QUEUE_FAMILY_IGNORED,
                                           VK_QUEUE_FAMILY_IGNORED,
                                           image,
                                           whole};
        vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 0,
                             nullptr, 0, nullptr, 1, &barrier);
    };
    transition(VK_IMAGE_LAYOUT_UNDEFINED, VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL);
    const VkRenderingAttachmentInfo color{
        .sType = VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
        .imageView = make(
            vkCreateImageView, vkDestroyImageView,
            {VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO, nullptr, 0, image, VK_IMAGE_VIEW_TYPE_2D, format, {}, whole}),
        .imageLayout = VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL,
        .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR};
    const VkRenderingInfo rendering{VK_STRUCTURE_TYPE_RENDERING_INFO, nullptr, 0, area, 1, 0, 1, &color};
    vkCmdBeginRendering(commands, &rendering);
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, make_pipeline());

    auto* const particles = std::bit_cast<VkBuffer>(positions.buffer);
    const VkBuffer buffers[] = {particles, particles};
    vkCmdBindVertexBuffers(commands, 0, 2, buffers, positions.offsets);
    vkCmdDrawIndirect(commands, particles, positions.draw_offset, 1, 0);

    vkCmdEndRendering(commands);
    transition(color.imageLayout, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL);
    const VkBufferImageCopy all{.imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
                                .imageExtent = {side, side, 1}};
    vkCmdCopyImageToBuffer(commands, image, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL, pixels, 1, &all);
    const VkMemoryBarrier to_host{VK_STRUCTURE_TYPE_MEMORY_BARRIER, nullptr, VK_ACCESS_TRANSFER_WRITE_BIT,
                                  VK_ACCESS_HOST_READ_BIT};
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_TRANSFER_BIT, VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &to_host, 0,
                         nullptr, 0, nullptr);
    check(vkEndCommandBuffer(commands));
    const VkSubmitInfo submit{
        .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &commands};
    check(vkQueueSubmit(vulkan_.queue, 1, &submit, VK_NULL_HANDLE));
    check(vkQueueWaitIdle(vulkan_.queue));

    void* mapped = nullptr;
    check(vkMapMemory(device_, visible, 0, VK_WHOLE_SIZE, 0, &mapped));
    const auto* const bytes = static_cast<const std::uint8_t*>(mapped);
    return {bytes, bytes + side * side};
}

}  // namespace dfx::test
