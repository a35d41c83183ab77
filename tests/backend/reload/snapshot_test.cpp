#include "backend/runtime/reload/snapshot.h"

#include <gtest/gtest.h>
#include <xxhash.h>

#include <cstring>

#include "backend/runtime/reload/reload.h"
#include "tests/backend/reload/game.h"

namespace dfx::test {
namespace {

using runtime::Instance;

const Path gallery = DFX_SOURCE_DIR "/fixtures/effects";

std::string gallery_asset(const Path& system, const Edits& edits = {}) {
    Project project;
    for (const Path& file : files_below(gallery / "modules")) project.put("modules" / file.filename(), read_file(file));
    project.put(system, edited(read_file(gallery / system), edits));
    const Report report = project.check(system);
    if (report.asset_bytes.empty()) throw std::runtime_error(rendered(report.diagnostics));
    return report.asset_bytes;
}

/// With an owner that keeps moving and turning.
void play(Instance& instance, int first_frame, int frames, runtime::Machine& machine) {
    for (int frame = first_frame; frame < first_frame + frames; ++frame) {
        const auto t = static_cast<float>(frame);
        instance.move_to({{3 * t, 0, 0}, {0, 0, t / 100, 1}});
        instance.advance(1.0F / 60, machine);
    }
}

// Between them these have events, persistent IDs, ribbons, stages, both kinds of grid and a warm-up.
TEST(Gallery, PlaysOnBitForBitAfterAReloadOrARestore) {
    const Edits shorter{{"WarmupTime  = 4.0", "WarmupTime = 0.3"}};
    for (const Path system :
         {"fireworks.dfs", "boids.dfs", "grid_smoke.dfs", "trail.dfs", "rain.dfs", "explosion.dfs"}) {
        SCOPED_TRACE(system);
        Edits edits = system == "grid_smoke.dfs" ? shorter : Edits{};
        const runtime::Effect effect = runtime::load(gallery_asset(system, edits));
        edits.emplace_back("System(Name=\"", "System(Name=\"Other");
        const runtime::Effect next = runtime::load(gallery_asset(system, edits));
        runtime::Machine machine;
        Instance undisturbed(effect, 7);
        Instance reloaded(effect, 7);
        Instance restored(effect);
        Instance restored_later(next);
        play(undisturbed, 0, 20, machine);
        play(reloaded, 0, 12, machine);

        const auto snapshot = write_snapshot(capture(reloaded, machine));
        const std::string_view bytes(snapshot.data(), snapshot.size());
        runtime::Reload same(effect, machine);
        same.add(restored, runtime::read_snapshot(bytes));
        same.commit();
        runtime::Reload other(next, machine);
        other.add(reloaded, runtime::Policy::Keep);
        other.add(restored_later, runtime::read_snapshot(bytes));
        other.commit();
        for (Instance* instance : {&reloaded, &restored, &restored_later}) {
            play(*instance, 12, 8, machine);
            EXPECT_EQ(instance->state_hash(), undisturbed.state_hash());
        }
    }
}

TEST(Gallery, AGridOfAnotherSizeIsSimulatedAgain) {
    Edits edits{{"WarmupTime  = 4.0", "WarmupTime = 0"}};
    Game game(gallery_asset("grid_smoke.dfs", edits));
    edits.emplace_back(R"(\"z\": 32)", R"(\"z\": 8)");
    const std::string next = gallery_asset("grid_smoke.dfs", edits);
    EXPECT_EQ(game.step(5).reload(next), "restarted Smoke (a grid changed its size)");
    EXPECT_EQ(game.step(5).bits(0), Game(next).step(10).bits(0));
}

TEST(Snapshot, ResumesInAnotherWorldWithWhatTheGameHadSet) {
    Game first(embers());
    first.set("Steps", {5, 6});
    first.step(100).set("Lift", {7});  // so that the next births are spread between the two values
    Game second(embers());
    EXPECT_EQ(second.restore(first.save()), "kept Sparks; kept Smoke");
    EXPECT_EQ(second.event.restored.generation, second.instance.generation);
    EXPECT_EQ(second.info().age, first.info().age);
    EXPECT_TRUE(second.save() == first.save());
    EXPECT_EQ(second.step(30).bits(0), first.step(30).bits(0));
}

TEST(Snapshot, GoesIntoANewerVersionAsAReloadWould) {
    const std::string next = embers({{"/*spawn*/", "float Particles.Half = Particles.Lifetime * 0.5;"},
                                     {"Tint = 0.25", "Tint = 1"},
                                     {"/*smoke*/", "LocalSpace = true;"}});
    Game reloaded(embers());
    Game restored(next);
    const std::string outcomes = restored.restore(reloaded.step(100).save());
    EXPECT_EQ(outcomes, reloaded.reload(next));
    EXPECT_EQ(restored.step(30).bits(0), reloaded.step(30).bits(0));
    EXPECT_EQ(restored.bits(1), reloaded.bits(1));
}

// Never write this file again: players have others like it. It is embers.dfs at 0.5 seconds, with a Lift of 40, Steps
// of 5 and 6, and its owner at X = 500.
TEST(Snapshot, OfTheFirstReleaseStillOpens) {
    Game game(embers());
    game.restore(read_file(DFX_SOURCE_DIR "/tests/backend/reload/version_1.dfxs"));
    EXPECT_NEAR(game.info().age, 0.5, 1e-6);
    EXPECT_EQ(game.get("Lift"), 40);
    const std::vector<float> ages = game.column("Age");
    ASSERT_EQ(ages.size(), 48U);  // 97 a second
    for (std::size_t i = 0; i < ages.size(); ++i) EXPECT_NEAR(game.column("Position", 0, 2)[i], 40 * ages[i], 1e-3);
    game.step(30);
    EXPECT_NEAR(game.column("Clock").at(0), 1, 1e-5);
    EXPECT_EQ(game.column("Step").back(), 6);
    EXPECT_EQ(game.column("Position").back(), 500);
}

TEST(Snapshot, BadBytesAreRefusedAndChangeNothing) {
    Game game(embers());
    const std::string good = game.step(10).save();
    const auto with = [&](std::size_t at, char byte) { return std::string(good).replace(at, 1, 1, byte); };
    const std::pair<std::string, const char*> cases[] = {
        {"", "the snapshot is cut short"},
        {embers(), "the snapshot is not one"},
        {with(4, 2), "the snapshot comes from a later release"},
        {good.substr(0, good.size() - 1), "the snapshot is damaged or cut short"},
        {with(500, static_cast<char>(~good[500])), "the snapshot is damaged or cut short"},
    };
    for (const auto& [bytes, error] : cases) {
        EXPECT_EQ(dfx_instance_restore(game.world, game.instance, bytes.data(), bytes.size()), DFX_INVALID_ASSET);
        EXPECT_STREQ(dfx_world_error(game.world), error);
        EXPECT_TRUE(game.save() == good);
    }
}

TEST(Snapshot, IsVerifiedEvenUnderARightChecksum) {
    constexpr std::size_t header = 16;
    Game game(embers({{"/*settings*/", "AllocationMode = Fixed; PreAllocationCount = 20;"},
                      {"/*smoke*/", "AllocationMode = Fixed; PreAllocationCount = 20;"}}));
    const std::string good = game.step(4).save();
    int refused = 0;
    int played = 0;
    for (std::size_t at = header; at < good.size(); ++at) {
        std::string bytes = good;
        bytes[at] = static_cast<char>(bytes[at] ^ 1 << at % 7);
        const std::uint64_t checksum = XXH3_64bits(&bytes[header], bytes.size() - header);
        std::memcpy(&bytes[header - sizeof checksum], &checksum, sizeof checksum);
        const dfx_status status = dfx_instance_restore(game.world, game.instance, bytes.data(), bytes.size());
        ASSERT_TRUE(status == DFX_OK || status == DFX_INVALID_ASSET) << at << dfx_world_error(game.world);
        ++(status == DFX_OK ? played : refused);
        ASSERT_LE(game.step().info().particle_count, 40U) << at;
    }
    EXPECT_GT(refused, 500);
    EXPECT_GT(played, 500);
}

}  // namespace
}  // namespace dfx::test
