#include "backend/gpu/particle_store.h"
#include "backend/runtime/api/world.h"

using namespace dfx;
using api::Failure;
using api::guarded;
using api::Playing;

dfx_status dfx_world_use_gpu(dfx_world* world, dfx_gpu* gpu) {
    return guarded(world, [&] {
        std::unique_ptr<runtime::Executor> next = gpu != nullptr ? std::make_unique<gpu::Executor>(*gpu) : nullptr;
        world->instances.for_each([](Playing& playing) {
            try {
                take_back(state_of(playing.instance));
            } catch (const runtime::DeviceError& error) {
                if (error.kind != runtime::DeviceError::Kind::Lost) throw;
                playing.restart();
            }
        });
        world->executor = std::move(next);
        world->machine.executor = world->executor.get();
    });
}

dfx_status dfx_instance_gpu_attribute(dfx_world* world, dfx_instance_id instance, uint32_t emitter, const char* name,
                                      dfx_gpu_array* array) {
    return guarded(world, array, [&] {
        const Playing& playing = world->playing(instance);
        const runtime::Variable& attribute = playing.effect->find_attribute(emitter, name);
        const auto* const particles =
            static_cast<const gpu::ParticleStore*>(state_of(playing.instance).emitters[emitter].on_device.get());
        if (particles == nullptr) throw Failure(DFX_NOT_FOUND, "emitter %u is not on a GPU", emitter);

        const gpu::Pointer start = particles->counter(0);
        dfx_gpu_array result{.buffer = start.buffer->handle,
                             .address = start.address(),
                             .draw_offset = gpu::at::draw_vertices * sizeof(runtime::Word),
                             .scalar = api::describe(attribute).scalar,
                             .width = attribute.width()};
        if (attribute.role == fb::Role::Constant) result.constant = attribute.initial.data();
        for (std::uint32_t k = 0; k < attribute.width() && result.constant == nullptr; ++k)
            result.offsets[k] = particles->column(attribute.offset + k).word * sizeof(runtime::Word);
        return result;
    });
}
