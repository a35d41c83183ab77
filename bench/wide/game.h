#pragma once

#include <memory>
#include <string>
#include <vector>

#include "bench/wide/shapes.h"
#include "dfx_live.h"

namespace dfx::bench {

inline constexpr float tick = 1.0F / 60;

/// A world whose calls must succeed, with the input's main effect in it.
class Game {
public:
    explicit Game(const Input& input);

    void check(dfx_status status) const;
    /// Creates the input's instances.
    void create();
    void destroy();
    /// Creates them, and steps until their particles are born.
    Game& play();
    dfx_draw_list draw() const;
    /// Of all the attributes of all live particles.
    [[nodiscard]] std::size_t particle_bytes() const;

    const std::unique_ptr<dfx_world, void (*)(dfx_world*)> owner;
    dfx_world* const world;
    std::string asset;
    dfx_effect_id effect{};
    std::vector<dfx_instance_id> instances;
};

/// A live session in a game.
class Live {
public:
    Live(const Game& game, dfx_follow follow, const fs::path& folder);

    void check(dfx_status status) const;
    [[nodiscard]] dfx_live* get() const { return live_.get(); }

private:
    std::unique_ptr<dfx_live, void (*)(dfx_live*)> live_;
};

}  // namespace dfx::bench
