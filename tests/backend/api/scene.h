#pragma once

#include <gtest/gtest.h>

#include <array>
#include <cmath>
#include <span>
#include <string>
#include <vector>

#include "dfx.h"
#include "tests/support/compile.h"

namespace dfx::test {

/// The pieces of a system with one emitter, whose particles all appear in the first frame.
struct Burst {
    std::string spawn;
    std::string renderers = "SpriteRenderer { }";
    int count = 1;
    std::string settings;
    std::string system;
    std::string update;

    [[nodiscard]] std::string text() const {
        return "System(Name=\"Test\") { " + system + " Emitter E { Settings = { " + settings +
               " } EmitterUpdate = { EmitterState(LifeCycleMode = Self, LoopBehavior = Once, LoopDuration = 0.1);"
               " SpawnBurst_Instantaneous(SpawnCount = " +
               std::to_string(count) + "); } ParticleSpawn = { int Particles.N = Engine.ExecIndex; " + spawn +
               " } ParticleUpdate = { " + update + " } " + renderers + " } }";
    }
};

/// From 1,000 cm before the origin along X, so that +Y is to the right and +Z up.
inline constexpr dfx_view front_view{{-1000, 0, 0}, {1, 0, 0}, {0, 0, 1}};

/// A world with one instance. Calls that should succeed throw if they do not.
struct Scene {
    explicit Scene(const dfx_world_options& options = {}) { ok(dfx_world_create(&options, &world)); }

    explicit Scene(const Burst& burst, const dfx_world_options& options = {}) : Scene(options) {
        start(compile(burst.text()));
    }

    Scene(const Scene&) = delete;
    Scene& operator=(const Scene&) = delete;
    ~Scene() { dfx_world_destroy(world); }

    void ok(dfx_status status) const {
        if (status != DFX_OK) throw std::runtime_error(error());
    }

    [[nodiscard]] std::string error() const { return dfx_world_error(world); }

    void start(const std::string& asset, const dfx_instance_options& options = {}) {
        ok(dfx_effect_load(world, asset.data(), asset.size(), &effect));
        ok(dfx_instance_create(world, effect, &options, &instance));
    }

    Scene& step(int frames = 1, float seconds = 1.0F / 60) {
        for (int i = 0; i < frames; ++i) ok(dfx_world_step(world, seconds));
        return *this;
    }

    Scene& place(const dfx_transform& transform) {
        ok(dfx_instance_teleport(world, instance, &transform));
        return *this;
    }

    [[nodiscard]] dfx_draw_list draw(const dfx_view& view = front_view) const {
        dfx_draw_list list;
        ok(dfx_world_draw(world, &view, &list));
        return list;
    }

    [[nodiscard]] dfx_effect_info effect_info() const {
        dfx_effect_info info;
        ok(dfx_effect_describe(world, effect, &info));
        return info;
    }

    [[nodiscard]] dfx_instance_info info() const {
        dfx_instance_info info;
        ok(dfx_instance_describe(world, instance, &info));
        return info;
    }

    [[nodiscard]] dfx_box bounds() const {
        dfx_box box;
        ok(dfx_instance_bounds(world, instance, &box));
        return box;
    }

    template <class Number = float>
    [[nodiscard]] Number attribute(const char* name, std::size_t particle = 0, std::size_t component = 0) const {
        dfx_attribute_array array;
        ok(dfx_instance_attribute(world, instance, 0, name, &array));
        if (particle >= array.count || component >= array.width) throw std::out_of_range(name);
        return static_cast<const Number*>(array.components[component])[particle * array.stride];
    }

    [[nodiscard]] dfx_vec3 vector(const char* name, std::size_t particle = 0) const {
        return {attribute(name, particle, 0), attribute(name, particle, 1), attribute(name, particle, 2)};
    }

    dfx_world* world = nullptr;
    dfx_effect_id effect{};
    dfx_instance_id instance{};
};

inline testing::AssertionResult near(dfx_vec3 actual, dfx_vec3 expected, float tolerance = 2e-3F) {
    if (std::hypot(actual.x - expected.x, actual.y - expected.y, actual.z - expected.z) <= tolerance)
        return testing::AssertionSuccess();
    return testing::AssertionFailure() << '(' << actual.x << ", " << actual.y << ", " << actual.z << ") is not ("
                                       << expected.x << ", " << expected.y << ", " << expected.z << ')';
}

inline constexpr float root_half = 0.70710678F;
/// Turns X to Y.
inline constexpr dfx_quat quarter_turn{0, 0, root_half, root_half};

/// An effect's point as a Y-up host sees it.
inline dfx_vec3 y_up(dfx_vec3 v) {
    return {v.x / 100, v.z / 100, v.y / 100};
}

}  // namespace dfx::test
