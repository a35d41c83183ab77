#include "backend/gpu/executor.h"

#include <xxhash.h>

#include "backend/gpu/glsl.h"
#include "backend/gpu/resident.h"

namespace dfx::gpu {

template <class Value>
template <class Make>
std::shared_ptr<Value> Executor::Cache<Value>::get(Key key, Make make) {
    std::shared_ptr<Value> value = known_[key].lock();
    if (!value) {
        known_[key] = value = make();
        std::erase_if(known_, [](const auto& entry) { return entry.second.expired(); });
    }
    std::erase(latest_, value);
    latest_.push_back(value);
    if (latest_.size() > most_unused_) latest_.pop_front();
    return value;
}

Executor::Executor(dfx_gpu& device) : queue_(device) {
    if (device.version() != dfx_gpu::this_version)
        throw std::invalid_argument("libdfx_gpu is of another release than the runtime");
}

std::unique_ptr<runtime::Resident> Executor::admit(runtime::InstanceState& instance) {
    return make_resident(*this, instance);
}

std::shared_ptr<Kernel> Executor::kernel(std::string_view encoded_program, bool is_spawn) {
    const XXH128_hash_t hash = XXH3_128bits_withSeed(encoded_program.data(), encoded_program.size(), is_spawn ? 1 : 0);
    return kernels_.get({hash.low64, hash.high64}, [&] {
        return std::make_shared<Kernel>(Kernel{translate(asset::decode(encoded_program), is_spawn)});
    });
}

const Pipeline& Executor::housekeeping(std::string_view name) {
    Pipeline& pipeline = housekeeping_[name];
    if (!pipeline) pipeline = queue_.make_pipeline(glsl_preamble(4).append(glsl_file("store")).append(glsl_file(name)));
    return pipeline;
}

Buffer Executor::texture(const runtime::HostBindings::Texture& pixels) {
    return textures_.get({pixels.hash, pixels.pixels.size()}, [&] {
        Buffer buffer = queue_.make_buffer(pixels.pixels.size());
        queue_.write({buffer.get()}, {reinterpret_cast<const Word*>(pixels.pixels.data()), pixels.pixels.size()});
        return buffer;
    });
}

}  // namespace dfx::gpu
