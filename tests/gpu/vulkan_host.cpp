#include "tests/gpu/vulkan_host.h"

#include <gtest/gtest.h>

#include <stdexcept>
#include <string_view>

namespace dfx::test {
namespace {

VkFence latest_fence = VK_NULL_HANDLE;

Traffic& traffic() {
    return VulkanHost::get().traffic;
}

VkResult create_pipelines(VkDevice device, VkPipelineCache cache, std::uint32_t count,
                          const VkComputePipelineCreateInfo* infos, const VkAllocationCallbacks* allocator,
                          VkPipeline* made) {
    ++traffic().pipelines;
    return vkCreateComputePipelines(device, cache, count, infos, allocator, made);
}

VkResult allocate(VkDevice device, const VkMemoryAllocateInfo* info, const VkAllocationCallbacks* allocator,
                  VkDeviceMemory* made) {
    if (traffic().allocations >= traffic().most_allocations) return VK_ERROR_OUT_OF_DEVICE_MEMORY;
    ++traffic().allocations;
    return vkAllocateMemory(device, info, allocator, made);
}

void release(VkDevice device, VkDeviceMemory memory, const VkAllocationCallbacks* allocator) {
    --traffic().allocations;
    vkFreeMemory(device, memory, allocator);
}

VkResult submit(VkQueue queue, std::uint32_t count, const VkSubmitInfo* infos, VkFence fence) {
    if (traffic().is_lost) return VK_ERROR_DEVICE_LOST;
    ++traffic().submissions;
    return vkQueueSubmit(queue, count, infos, latest_fence = fence);
}

VkResult wait(VkDevice device, std::uint32_t count, const VkFence* fences, VkBool32 all, std::uint64_t timeout) {
    traffic().waits_for_latest += fences[0] == latest_fence ? 1 : 0;
    return vkWaitForFences(device, count, fences, all, timeout);
}

/// As if the device were always behind, so that each need of its results shows as a wait.
VkResult poll(VkDevice /*device*/, VkFence /*fence*/) {
    return VK_NOT_READY;
}

void copy(VkCommandBuffer commands, VkBuffer from, VkBuffer to, std::uint32_t count, const VkBufferCopy* regions) {
    for (std::uint32_t i = 0; i < count; ++i) traffic().bytes_copied += regions[i].size;
    vkCmdCopyBuffer(commands, from, to, count, regions);
}

PFN_vkVoidFunction find_of_device(VkDevice device, const char* name) {
    const auto as_any = [](auto* function) { return reinterpret_cast<PFN_vkVoidFunction>(function); };
    const std::pair<std::string_view, PFN_vkVoidFunction> watched[] = {
        {"vkCreateComputePipelines", as_any(create_pipelines)},
        {"vkAllocateMemory", as_any(allocate)},
        {"vkFreeMemory", as_any(release)},
        {"vkQueueSubmit", as_any(submit)},
        {"vkWaitForFences", as_any(wait)},
        {"vkGetFenceStatus", as_any(poll)},
        {"vkCmdCopyBuffer", as_any(copy)}};
    for (const auto& [known, function] : watched) {
        if (known == name) return function;
    }
    return vkGetDeviceProcAddr(device, name);
}

PFN_vkVoidFunction find_of_instance(VkInstance instance, const char* name) {
    if (std::string_view(name) == "vkGetDeviceProcAddr") return reinterpret_cast<PFN_vkVoidFunction>(find_of_device);
    return vkGetInstanceProcAddr(instance, name);
}

VkBool32 complain(VkDebugUtilsMessageSeverityFlagBitsEXT /*severity*/, VkDebugUtilsMessageTypeFlagsEXT /*type*/,
                  const VkDebugUtilsMessengerCallbackDataEXT* data, void* /*user*/) {
    ADD_FAILURE() << data->pMessage;
    return VK_FALSE;
}

VkInstance make_instance() {
    const char* const layer = "VK_LAYER_KHRONOS_validation";
    const char* const extensions[] = {VK_EXT_DEBUG_UTILS_EXTENSION_NAME, VK_EXT_VALIDATION_FEATURES_EXTENSION_NAME};
    const VkValidationFeatureEnableEXT synchronisation = VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT;
    const VkValidationFeaturesEXT features{VK_STRUCTURE_TYPE_VALIDATION_FEATURES_EXT, nullptr, 1, &synchronisation};
    const VkApplicationInfo application{.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO, .apiVersion = VK_API_VERSION_1_3};
    const VkInstanceCreateInfo info{
        VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO, &features, 0, &application, 1, &layer, 2, extensions};
    VkInstance instance = VK_NULL_HANDLE;
    if (vkCreateInstance(&info, nullptr, &instance) != VK_SUCCESS)
        throw std::runtime_error(
            "these tests need a Vulkan driver and the validation layers, which ./dev test installs");
    return instance;
}

}  // namespace

void check(VkResult result) {
    if (result < 0) throw std::runtime_error("VkResult " + std::to_string(result));
}

VulkanHost& VulkanHost::get() {
    // The layers are unloaded before a static object would be destroyed.
    static std::unique_ptr<VulkanHost>& host = *new std::unique_ptr<VulkanHost>;
    struct Closer final : testing::EmptyTestEventListener {
        void OnEnvironmentsTearDownStart(const testing::UnitTest& /*tests*/) override { host.reset(); }
    };
    if (!host) {
        host.reset(new VulkanHost);
        testing::UnitTest::GetInstance()->listeners().Append(new Closer);
    }
    return *host;
}

VulkanHost::VulkanHost() {
    handles.instance = make_instance();
    handles.get_instance_proc_addr = find_of_instance;
    const VkDebugUtilsMessengerCreateInfoEXT listening{
        .sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT,
        .messageSeverity =
            VK_DEBUG_UTILS_MESSAGE_SEVERITY_WARNING_BIT_EXT | VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
        .messageType = VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT | VK_DEBUG_UTILS_MESSAGE_TYPE_PERFORMANCE_BIT_EXT,
        .pfnUserCallback = complain};
    check(reinterpret_cast<PFN_vkCreateDebugUtilsMessengerEXT>(vkGetInstanceProcAddr(
        handles.instance, "vkCreateDebugUtilsMessengerEXT"))(handles.instance, &listening, nullptr, &messenger_));

    std::uint32_t count = 1;
    check(vkEnumeratePhysicalDevices(handles.instance, &count, &handles.physical_device));
    if (count == 0) throw std::runtime_error("there is no Vulkan device");
    const float priority = 1;
    const VkDeviceQueueCreateInfo queue{VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, nullptr, 0, 0, 1, &priority};
    VkPhysicalDeviceVulkan13Features drawing{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES,
                                             .dynamicRendering = VK_TRUE};
    const VkPhysicalDeviceVulkan12Features features{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES,
                                                    .pNext = &drawing,
                                                    .bufferDeviceAddress = VK_TRUE};
    const VkDeviceCreateInfo info{VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO, &features, 0, 1, &queue};
    check(vkCreateDevice(handles.physical_device, &info, nullptr, &handles.device));
    vkGetDeviceQueue(handles.device, 0, 0, &handles.queue);
}

VulkanHost::~VulkanHost() {
    vkDestroyDevice(handles.device, nullptr);
    reinterpret_cast<PFN_vkDestroyDebugUtilsMessengerEXT>(vkGetInstanceProcAddr(
        handles.instance, "vkDestroyDebugUtilsMessengerEXT"))(handles.instance, messenger_, nullptr);
    vkDestroyInstance(handles.instance, nullptr);
}

VulkanHost::Gpu VulkanHost::make_gpu() const {
    const dfx_gpu_options options{&handles};
    dfx_gpu* gpu = nullptr;
    dfx_gpu_message message{};
    if (dfx_gpu_create(&options, &gpu, &message) != DFX_OK) throw std::runtime_error(message.text);
    return {gpu, dfx_gpu_destroy};
}

}  // namespace dfx::test
