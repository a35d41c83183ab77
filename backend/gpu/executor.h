#pragma once

#include <map>

#include "backend/gpu/queue.h"
#include "backend/gpu/shader.h"
#include "backend/runtime/device.h"

namespace dfx::gpu {

/// A shader, and once it has run its pipeline.
struct Kernel {
    Shader shader;
    Pipeline pipeline;
};

/// Runs the emitters that ask for the GPU on a device, which must outlive it. docs/gpu.md describes how.
class Executor final : public runtime::Executor {
public:
    /// Throws std::invalid_argument if the device comes from another release of the library.
    explicit Executor(dfx_gpu& device);

    [[nodiscard]] std::unique_ptr<runtime::Resident> admit(runtime::InstanceState& instance) override;
    void submit() override { queue_.submit(); }

    [[nodiscard]] Queue& queue() { return queue_; }

    /// Equal programs share one, in whichever effect or version they are.
    [[nodiscard]] std::shared_ptr<Kernel> kernel(std::string_view encoded_program, bool is_spawn);
    /// That of a file in shaders/ whose table has four entries. The name must be a literal.
    [[nodiscard]] const Pipeline& housekeeping(std::string_view name);
    [[nodiscard]] Buffer texture(const runtime::HostBindings::Texture& pixels);

private:
    /// Keeps all that is in use, and a few that were until lately, which the next edit or instance may want.
    template <class Value>
    class Cache {
    public:
        using Key = std::array<std::uint64_t, 2>;

        explicit Cache(std::size_t most_unused) : most_unused_(most_unused) {}

        template <class Make>
        std::shared_ptr<Value> get(Key key, Make make);

    private:
        std::size_t most_unused_;
        std::map<Key, std::weak_ptr<Value>> known_;
        std::deque<std::shared_ptr<Value>> latest_;
    };

    Queue queue_;
    Cache<Kernel> kernels_{256};
    Cache<const dfx_gpu::Buffer> textures_{4};
    std::map<std::string_view, Pipeline> housekeeping_;
};

}  // namespace dfx::gpu
