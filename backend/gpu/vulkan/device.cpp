// The device behind dfx_gpu.h.

#include <cstdio>
#include <list>
#include <memory>
#include <tuple>
#include <utility>
#include <vector>

#include "backend/gpu/vulkan/objects.h"

namespace dfx::vulkan {
namespace {

/// Runs the body, and turns what it throws into a status and a message.
template <class Body>
dfx_status attempt(dfx_gpu_message& message, Body body) noexcept {
    const auto say = [&](dfx_status status, const char* text) {
        std::snprintf(message.text, sizeof message.text, "%s", text);
        return status;
    };
    try {
        body();
        return DFX_OK;
    } catch (const Failure& failure) {
        return say(failure.status, failure.what());
    } catch (const std::bad_alloc&) {
        return say(DFX_OUT_OF_MEMORY, "there is not enough memory");
    } catch (const std::exception& error) {
        return say(DFX_EFFECT_FAILED, error.what());
    }
}

class Device final : public dfx_gpu {
public:
    explicit Device(const dfx_gpu_options& options) : vk_(options), layout_(vk_) {}
    Device(const Device&) = delete;
    Device& operator=(const Device&) = delete;

    ~Device() {
        std::uint64_t ticket = 0;
        std::ignore = submit(&ticket);
        // Even a lost device ends a wait, and then its objects may go.
        for (const Batch& batch : in_flight_)
            vk_.vkWaitForFences(vk_.handles.device, 1, &*batch.commands.fence, VK_TRUE, UINT64_MAX);
    }

    [[nodiscard]] std::uint32_t version() const noexcept override { return this_version; }
    [[nodiscard]] const char* name() const noexcept override { return vk_.name.c_str(); }
    [[nodiscard]] const char* error() const noexcept override { return error_.text; }

    dfx_status make_buffer(std::uint64_t size, Memory memory, const Buffer** buffer) noexcept override {
        return guarded([&] { *buffer = std::make_unique<vulkan::Buffer>(vk_, layout_, size, memory).release(); });
    }

    dfx_status make_pipeline(const char* glsl, const Pipeline** pipeline) noexcept override {
        return guarded([&] { *pipeline = std::make_unique<vulkan::Pipeline>(vk_, layout_, glsl).release(); });
    }

    void drop(const Buffer* buffer) noexcept override { keep_until_done(&own(*buffer)); }
    void drop(const Pipeline* pipeline) noexcept override {
        keep_until_done(static_cast<const vulkan::Pipeline*>(pipeline));
    }

    void copy(const Buffer& from, const Buffer& to, const Copy* copies, std::uint32_t count) noexcept override {
        record([&](VkCommandBuffer commands) {
            std::vector<VkBufferCopy> regions(count);
            for (std::uint32_t i = 0; i < count; ++i) regions[i] = {copies[i].from, copies[i].to, copies[i].size};
            vk_.vkCmdCopyBuffer(commands, *own(from).buffer, *own(to).buffer, count, regions.data());
        });
    }

    void fill(Position start, std::uint64_t size, std::uint32_t word) noexcept override {
        record([&](VkCommandBuffer commands) {
            vk_.vkCmdFillBuffer(commands, *own(*start.buffer).buffer, start.offset, size, word);
        });
    }

    void dispatch(const Pipeline& pipeline, Position table, Position groups) noexcept override {
        record([&](VkCommandBuffer commands) {
            constexpr VkPipelineBindPoint compute = VK_PIPELINE_BIND_POINT_COMPUTE;
            const auto offset = static_cast<std::uint32_t>(table.offset);
            vk_.vkCmdBindPipeline(commands, compute, *static_cast<const vulkan::Pipeline&>(pipeline).pipeline);
            vk_.vkCmdBindDescriptorSets(commands, compute, *layout_.of_pipeline, 0, 1, &own(*table.buffer).table, 1,
                                        &offset);
            vk_.vkCmdDispatchIndirect(commands, *own(*groups.buffer).buffer, groups.offset);
        });
    }

    dfx_status submit(std::uint64_t* ticket) noexcept override {
        // An empty batch tells when the host's own draws have finished with what was dropped.
        if (!dropped_.empty()) record([](VkCommandBuffer) {});
        irreversibly([&] {
            if (open_.empty()) return;
            Batch& batch = open_.front();
            barrier(batch.commands.buffer, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT | VK_PIPELINE_STAGE_HOST_BIT,
                    VK_ACCESS_HOST_READ_BIT);
            vk_.check(vk_.vkEndCommandBuffer(batch.commands.buffer), "record its work");
            const VkSubmitInfo info{.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                                    .commandBufferCount = 1,
                                    .pCommandBuffers = &batch.commands.buffer};
            vk_.check(vk_.vkQueueSubmit(vk_.handles.queue, 1, &info, *batch.commands.fence), "start its work");
            batch.dropped = std::exchange(dropped_, {});
            in_flight_.splice(in_flight_.end(), open_);
        });
        *ticket = finished_ + in_flight_.size();
        return loss_;
    }

    dfx_status wait(std::uint64_t ticket, std::uint64_t* finished) noexcept override {
        irreversibly([&] {
            while (!in_flight_.empty()) {
                const VkFence& fence = *in_flight_.front().commands.fence;
                const VkResult result = finished_ < ticket
                                            ? vk_.vkWaitForFences(vk_.handles.device, 1, &fence, VK_TRUE, UINT64_MAX)
                                            : vk_.vkGetFenceStatus(vk_.handles.device, fence);
                vk_.check(result, "finish its work");
                if (result != VK_SUCCESS) return;
                in_flight_.front().dropped.clear();
                spare_.splice(spare_.end(), in_flight_, in_flight_.begin());
                ++finished_;
            }
        });
        *finished = finished_;
        return loss_;
    }

private:
    using Resources = std::vector<std::unique_ptr<const Resource>>;

    struct Batch {
        explicit Batch(const Context& vk) : commands(vk) {}
        Resources dropped;
        Commands commands;
    };

    static const vulkan::Buffer& own(const Buffer& buffer) { return static_cast<const vulkan::Buffer&>(buffer); }

    template <class Body>
    dfx_status guarded(Body body) noexcept {
        if (loss_ != DFX_OK) return loss_;
        const dfx_status status = attempt(error_, body);
        if (status == DFX_DEVICE_LOST) loss_ = status;
        return status;
    }

    /// For work whose failure, even for want of memory, leaves commands undone that the caller counts on.
    template <class Body>
    void irreversibly(Body body) noexcept {
        if (guarded(body) != DFX_OK) loss_ = DFX_DEVICE_LOST;
    }

    void keep_until_done(const Resource* resource) noexcept {
        dfx_gpu_message ignored;
        // With no memory to note it in, a leak is the only safe thing.
        attempt(ignored, [&] { dropped_.emplace_back().reset(resource); });
    }

    /// Makes all that came before on the queue visible to those stages.
    void barrier(VkCommandBuffer commands, VkPipelineStageFlags stages, VkAccessFlags more = 0) const {
        const VkMemoryBarrier all{VK_STRUCTURE_TYPE_MEMORY_BARRIER, nullptr, VK_ACCESS_MEMORY_WRITE_BIT,
                                  VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT | more};
        vk_.vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, stages, 0, 1, &all, 0, nullptr, 0,
                                 nullptr);
    }

    void open_batch() {
        if (spare_.empty()) spare_.emplace_back(vk_);
        const Commands& commands = spare_.front().commands;
        vk_.check(vk_.vkResetFences(vk_.handles.device, 1, &*commands.fence), "record its work");
        vk_.check(vk_.vkResetCommandPool(vk_.handles.device, *commands.pool, 0), "record its work");
        const VkCommandBufferBeginInfo info{VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO, nullptr,
                                            VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
        vk_.check(vk_.vkBeginCommandBuffer(commands.buffer, &info), "record its work");
        open_.splice(open_.end(), spare_, spare_.begin());
    }

    template <class Body>
    void record(Body body) noexcept {
        irreversibly([&] {
            if (open_.empty()) open_batch();
            barrier(open_.front().commands.buffer, VK_PIPELINE_STAGE_DRAW_INDIRECT_BIT |
                                                       VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT |
                                                       VK_PIPELINE_STAGE_TRANSFER_BIT);
            body(open_.front().commands.buffer);
        });
    }

    Context vk_;
    Layout layout_;
    dfx_gpu_message error_{};
    dfx_status loss_ = DFX_OK;
    Resources dropped_;
    std::list<Batch> open_, in_flight_, spare_;  ///< at most one is open
    std::uint64_t finished_ = 0;
};

}  // namespace
}  // namespace dfx::vulkan

dfx_status dfx_gpu_create(const dfx_gpu_options* options, dfx_gpu** gpu, dfx_gpu_message* message) {
    dfx_gpu_message unread;
    dfx_gpu_message& said = message != nullptr ? *message : unread;
    return dfx::vulkan::attempt(said, [&] {
        if (gpu == nullptr) throw dfx::vulkan::Failure(DFX_INVALID_ARGUMENT, "the output is null");
        *gpu = nullptr;
        *gpu = new dfx::vulkan::Device(options != nullptr ? *options : dfx_gpu_options{});
        std::snprintf(said.text, sizeof said.text, "%s", (*gpu)->name());
    });
}

void dfx_gpu_destroy(dfx_gpu* gpu) {
    delete static_cast<dfx::vulkan::Device*>(gpu);
}
