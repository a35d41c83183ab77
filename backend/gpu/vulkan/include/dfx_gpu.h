/* dfx_gpu: a Vulkan device for the emitters that say `SimTarget = GPU`. docs/gpu.md is the guide.
 *
 * This library is optional. Link it, or open it with dlopen, and give its device to dfx_world_use_gpu.
 *
 * Ownership  A device must outlive the worlds that use it, and a host's Vulkan objects must outlive the device.
 * Threads    Calls on the worlds that share a device must not overlap one another, nor any other use of its queue.
 */
#ifndef DFX_GPU_H
#define DFX_GPU_H
/* NOLINTBEGIN(readability-identifier-naming): these are C names. */

#include "dfx.h"

#ifdef __cplusplus
extern "C" {
#endif

/** A host's own device, of Vulkan 1.2 or later, made with the feature bufferDeviceAddress. */
typedef struct dfx_vulkan {
    struct VkInstance_T* instance;
    struct VkPhysicalDevice_T* physical_device;
    struct VkDevice_T* device;
    struct VkQueue_T* queue; /**< of a family that can compute */
    uint32_t queue_family;
    /** The host's vkGetInstanceProcAddr; null for the system's. */
    void (*(*get_instance_proc_addr)(struct VkInstance_T* instance, const char* name))(void);
} dfx_vulkan;

/** All zero is the default: a device of the library's own, on the best hardware GPU. */
typedef struct dfx_gpu_options {
    const dfx_vulkan* host;
    bool allows_software; /**< such as lavapipe, if there is no other. It is slower than the runtime's own VM */
} dfx_gpu_options;

typedef struct dfx_gpu_message {
    char text[512];
} dfx_gpu_message;

/** Gives DFX_NOT_FOUND if there is no fit device. `message` gets the device's name, or why the call failed. `options`
 *  and `message` may be null. */
DFX_API dfx_status dfx_gpu_create(const dfx_gpu_options* options, dfx_gpu** gpu, dfx_gpu_message* message);
/** Waits for its work. Null is allowed. */
DFX_API void dfx_gpu_destroy(dfx_gpu* gpu);

#ifdef __cplusplus
}
#endif

/* NOLINTEND(readability-identifier-naming) */
#endif
