// The C API, called in this process. A call on an instance is made on each of the input's instances.

#include <cstring>
#include <optional>

#include "bench/wide/floors.h"
#include "bench/wide/game.h"

namespace dfx::bench {
namespace {

constexpr int ticks_sought = 15;

double copying(std::size_t bytes) {
    const std::string from(bytes, 'x');
    std::string to(bytes, 'y');
    return least_time([&] { std::memcpy(to.data(), from.data(), bytes); });
}

/// Times `call(game, instance)` over the instances of a game in play.
template <class Call>
double on_instances(const Input& input, Call call) {
    Game game(input);
    game.play();
    return least_time([&] {
        for (const dfx_instance_id instance : game.instances) game.check(call(game, instance));
    });
}

double load(const Input& input) {
    Game game(input);
    return least_time(
        [&] { game.check(dfx_effect_load(game.world, game.asset.data(), game.asset.size(), &game.effect)); },
        [&] { game.check(dfx_effect_unload(game.world, game.effect)); });
}

double describe(const Input& input) {
    const Game game(input);
    dfx_effect_info info{};
    return least_time([&] { game.check(dfx_effect_describe(game.world, game.effect, &info)); });
}

double create(const Input& input) {
    Game game(input);
    return least_time([&] {
        game.create();
        game.destroy();
    });
}

double step(const Input& input) {
    Game game(input);
    game.play();
    return least_time([&] { game.check(dfx_world_step(game.world, tick)); });
}

double seek(const Input& input) {
    return on_instances(input, [](const Game& game, dfx_instance_id instance) {
        game.check(dfx_instance_restart(game.world, instance));
        return dfx_instance_seek(game.world, instance, ticks_sought * tick, tick);
    });
}

double draw(const Input& input) {
    Game game(input);
    game.play();
    return least_time([&] { game.draw(); });
}

double bounds(const Input& input) {
    dfx_box box{};
    return on_instances(input, [&](const Game& game, dfx_instance_id instance) {
        return dfx_instance_bounds(game.world, instance, &box);
    });
}

double set_parameters(const Input& input) {
    return on_instances(input, [&](const Game& game, dfx_instance_id instance) {
        const float value = 0;
        for (const std::string& name : input.parameters)
            game.check(dfx_instance_set_floats(game.world, instance, name.c_str(), &value, 1));
        return DFX_OK;
    });
}

double read_attributes(const Input& input) {
    Game game(input);
    game.play();
    return least_time([&] { std::ignore = game.particle_bytes(); });
}

/// Swaps between the effect and a version of it with one more attribute.
double reload(const Input& input) {
    const fs::path other = input.folder / ".other.dfs";
    write_file(other, input.main.before + "1); float Particles.Added = (1" + input.main.after);
    run({DFX_PROGRAM, "build", other, "--out", input.folder / ".other"});
    std::string next;
    read_and_hash(input.folder / ".other/Game/Main.dfxa", next);
    Game game(input);
    game.play();
    return least_time([&] {
        game.asset.swap(next);
        game.check(dfx_effect_reload(game.world, game.effect, game.asset.data(), game.asset.size()));
    });
}

double save(const Input& input) {
    dfx_bytes snapshot{};
    return on_instances(input, [&](const Game& game, dfx_instance_id instance) {
        return dfx_instance_save(game.world, instance, &snapshot);
    });
}

double restore(const Input& input) {
    std::string saved;
    return on_instances(input, [&](const Game& game, dfx_instance_id instance) {
        if (saved.empty()) {
            dfx_bytes snapshot{};
            game.check(dfx_instance_save(game.world, instance, &snapshot));
            saved.assign(static_cast<const char*>(snapshot.data), snapshot.size);
        }
        return dfx_instance_restore(game.world, instance, saved.data(), saved.size());
    });
}

/// A game that has loaded a manifest of all the input's systems.
struct Bundled : Game {
    explicit Bundled(const Input& input) : Game(input), manifest(input.out() / "all.dfxb") {
        run({DFX_PROGRAM, "build", "--incremental", input.folder, "--bundle", "all"});
        load();
    }
    void load() { check(dfx_bundle_load_file(world, manifest.c_str(), &bundle)); }

    fs::path manifest;
    dfx_bundle_id bundle{};
};

double load_bundle(const Input& input) {
    Bundled game(input);
    return least_time([&] { game.load(); }, [&] { game.check(dfx_bundle_unload(game.world, game.bundle)); });
}

/// Names every file, as a watcher does after a checkout.
double refresh_bundle(const Input& input) {
    const Bundled game(input);
    dfx_bundle_info info{};
    return least_time([&] {
        game.check(dfx_bundle_describe(game.world, game.bundle, &info));
        game.check(dfx_bundle_refresh(game.world, game.bundle, info.sources, info.source_count));
    });
}

double find_effects(const Input& input) {
    const Bundled game(input);
    dfx_bundle_info info{};
    game.check(dfx_bundle_describe(game.world, game.bundle, &info));
    return least_time([&] {
        dfx_effect_id found{};
        for (const dfx_bundle_effect& effect : std::span(info.effects, info.effect_count))
            game.check(dfx_bundle_find_effect(game.world, game.bundle, effect.path, &found));
    });
}

double live_load(const Input& input) {
    Game game(input);
    return least_time([&] {
        const Live live(game, DFX_FOLLOW_SOURCES, input.folder);
        live.check(dfx_live_load(live.get(), "/Game/Main", &game.effect));
    });
}

/// A frame in which nothing was saved.
double live_poll(const Input& input) {
    const Bundled game(input);
    const Live live(game, DFX_FOLLOW_OUTPUTS, input.out());
    const auto poll = [&] { live.check(dfx_live_poll(live.get(), nullptr, nullptr)); };
    // These read all that is to be followed.
    poll();
    poll();
    return least_time(poll);
}

/// A game that plays the main system as compiled from memory, once the session's own first build is over.
struct Edited : Game {
    explicit Edited(const Input& input) : Game(input), live(*this, DFX_FOLLOW_SOURCES, input.folder) {
        live.check(dfx_live_load(live.get(), "/Game/Main", &effect));
        compile(input.main.text());
        play();
    }
    void compile(const std::string& text) {
        live.check(dfx_live_compile(live.get(), "main.dfs", text.c_str(), &effect));
    }

    Live live;
};

double live_compile(const Input& input) {
    Edited game(input);
    int literal = 1;
    return least_time([&] { game.compile(input.main.text(++literal)); });
}

double live_edit(const Input& input) {
    const Edited game(input);
    dfx_live* const live = game.live.get();
    return least_time([&] {
        game.live.check(dfx_live_add_module(live, game.effect, "First", "ParticleUpdate", "Drag() as Air", nullptr));
        game.live.check(dfx_live_remove_module(live, game.effect, "First", "ParticleUpdate", "Air"));
    });
}

const Floor copy_state{"copy particles, asset", [](const Input& input) {
                           Game game(input);
                           return copying(game.play().particle_bytes() + game.asset.size());
                       }};
const Floor copy_list{
    "copy the list", [](const Input& input) {
        const dfx_draw_list list = Game(input).play().draw();
        return copying(list.vertex_count * sizeof(dfx_vertex) + list.index_count * sizeof(std::uint32_t));
    }};
const Floor as_many_steps{"15 steps", [](const Input& input) { return ticks_sought * step(input); }};
const Floor one_step{"a step", step};
const Floor one_load{"a load", load};
const Floor two_loads{"two loads", [](const Input& input) { return 2 * load(input); }};
const Floor load_and_step{"a load, a step", [](const Input& input) { return load(input) + step(input); }};

constexpr unsigned running = Text | Particles | Instances;

const Job calls[] = {
    {"dfx_effect_load", Text, load, floors::asset},
    {"dfx_effect_describe", Text, describe, floors::asset},
    {"dfx_instance_create, _destroy", running, create, copy_state},
    {"dfx_world_step", running, step, copy_state},
    {"dfx_instance_seek: 15 ticks", running, seek, as_many_steps},
    {"dfx_world_draw", running, draw, copy_list},
    {"dfx_instance_bounds", running, bounds, copy_state},
    {"dfx_instance_set_floats: each parameter", Text | Instances, set_parameters, one_step},
    {"dfx_instance_attribute: each one", Text, read_attributes, one_step},
    {"dfx_effect_reload: a new attribute", running, reload, load_and_step},
    {"dfx_instance_save", running, save, copy_state},
    {"dfx_instance_restore", running, restore, copy_state},
    {"dfx_bundle_load_file", Systems, load_bundle, floors::assets},
    {"dfx_bundle_refresh: no change", Systems, refresh_bundle, floors::assets},
    {"dfx_bundle_find_effect: each one", Systems, find_effects, floors::assets},
    {"dfx_live_create, _load", Files | Text, live_load, floors::check},
    {"dfx_live_poll: no change", Systems, live_poll, floors::asset},
    {"dfx_live_compile: a value", Files | Text, live_compile, one_load},
    {"dfx_live_add_module, _remove_module", Files | Text, live_edit, two_loads},
};

}  // namespace

std::span<const Job> api_jobs() {
    return calls;
}

}  // namespace dfx::bench
