#include <gtest/gtest.h>

#include <system_error>

#include "backend/build/log.h"
#include "tests/backend/build/full_build.h"

namespace dfx::test {
namespace {

using Mode = Report::Mode;

/// Four emitters, no two stacks of which are alike. Embers comes from a parent and Smoke from a `.dfe`.
void fill(Project& project) {
    project.put("Parent.dfs", R"(System(Name="Parent") {
    Emitter Embers {
        EmitterUpdate = { EmitterState(); SpawnBurst_Instantaneous(SpawnCount = 3); }
        ParticleSpawn = { Particles.Lifetime = 2.25; }
        ParticleUpdate = { ParticleState(); /Game/Modules/Cool(Loss = 0.125); }
        SpriteRenderer { }
    }
})");
    project.put("Fire.dfs", R"(System(Name="Fire", Parent="Parent") {
    Settings = { WarmupTime = 0.5; ModulePaths = ["/Game/Modules"]; }
    Properties = { float Rate = 40; Vector Wind = (1, 2, 3); }
    // the bright ones
    Emitter Sparks {
        Settings = { RandomSeed = 7; }
        Defaults = { float Particles.Spin = 0.75; }
        EmitterUpdate = { EmitterState(); SpawnRate(SpawnRate = User.Rate); }
        ParticleSpawn = {
            V2/InitializeParticle(Lifetime = 1.5, ColorMode = Unset);
            AddVelocityInCone(ConeAngle = 30, VelocityStrength = RandomRangeFloat(Minimum = 10, Maximum = 20));
            float Particles.Glow = hlsl { User.Wind[0] * 2 + 0.375 };
        }
        ParticleUpdate = {
            ParticleState();
            GravityForce(Gravity = User.Wind * 4);
            Drag@1.0(Drag = 0.5);
            SolveForcesAndVelocity();
            ScaleSpriteSize(UniformCurveSpriteScale = curve { 0 -> 1; 1 -> 0.25 });
            Cool();
            GenerateLocationEvent();
        }
        SpriteRenderer { SortMode = ViewDepth; }
    }
    Emitter Smoke from "Puff" { }
    Emitter Trail {
        Settings = { SimTarget = GPU; }
        ParticleUpdate = { ParticleState(DeltaTime = 0.01); }
        OnEvent(Source = Sparks, Event = "LocationEvent", Mode = SpawnedParticles, SpawnNumber = 2) = { ReceiveLocationEvent(); }
        Stage Settle(NumIterations = 2) = { Particles.Mass = Particles.Mass + 1; }
        RibbonRenderer { }
    }
})");
    project.put("Puff.dfe", R"(Emitter(Name="Puff") {
    EmitterUpdate = { EmitterState(); SpawnBurst_Instantaneous(SpawnTime = 0.0625); }
    ParticleSpawn = { Particles.Mass = 9.0; }
    ParticleUpdate = { ParticleState(Lifetime = 3); }
    SpriteRenderer { }
})");
    project.put("Wisp.dfe", R"(Emitter(Name="Wisp") {
    EmitterUpdate = { EmitterState(); SpawnBurst_Instantaneous(SpawnTime = 0.0625); }
    ParticleSpawn = { Particles.SpriteRotation = 9.0; }
    ParticleUpdate = { ParticleState(Lifetime = 3); }
    SpriteRenderer { }
})");
    project.put("Cool.dfm", R"(Module(Name="Modules/Cool") {
    Settings = { Usage = ParticleUpdate; }
    Inputs = { float Loss = 0.5; }
    Body = { Particles.CameraOffset -= Loss * Engine.DeltaTime; /* ebb */ }
})");
}

/// Two builds that fail alike would pass the comparison alone.
void expect_built_as_in_full(Project& project, const Report& report) {
    const Report full = project.check("Fire.dfs");
    ASSERT_EQ(full.mode, Mode::Full) << rendered(full.diagnostics);
    expect_as_full_build(project, report);
}

struct Edit {
    const char* name;
    const char* file;
    const char* before;
    const char* after;
    std::uint32_t planned, compiled;
    const char* changes;  ///< empty if the asset stays as it is
};

// clang-format off
const Edit edits[] = {
    {"a comment between emitters", "Fire.dfs", "// the bright ones", "// hot\n\n", 0, 0, ""},
    {"spacing inside an emitter", "Fire.dfs", "ConeAngle = 30,", "ConeAngle=30 ,\n", 1, 0, ""},
    {"another spelling", "Fire.dfs", "Drag@1.0(Drag = 0.5)", "drag@1.0(DRAG = .5f)", 1, 0, ""},
    {"a comment in a module", "Cool.dfm", "/* ebb */", "", 2, 0, ""},

    {"a literal", "Fire.dfs", "Lifetime = 1.5", "Lifetime = 2", 1, 0, "Sparks ParticleSpawn values(+0 ~1 -0)"},
    {"a literal in a chain", "Fire.dfs", "Maximum = 20", "Maximum = 25", 1, 0, "Sparks ParticleSpawn values(+0 ~1 -0)"},
    {"a literal in an expression", "Fire.dfs", "User.Wind * 4", "User.Wind * -4.5", 1, 0, "Sparks ParticleUpdate values(+0 ~1 -0)"},
    {"an integer in HLSL that becomes a fraction", "Fire.dfs", "* 2 +", "* -2.5 +", 1, 0, "Sparks ParticleSpawn values(+0 ~1 -0)"},
    {"a curve key", "Fire.dfs", "1 -> 0.25", "0.5 -> 2 [Interp=Linear]; 1 -> 0", 1, 0, "Sparks ParticleUpdate values(+0 ~1 -0)"},
    {"a parameter's default", "Fire.dfs", "Rate = 40", "Rate = 50", 0, 0, "System Properties values(+0 ~1 -0)"},

    {"a link", "Fire.dfs", "ConeAngle = 30", "ConeAngle = User.Rate", 1, 1, "Sparks ParticleSpawn values(+0 ~1 -0) rebuilt"},
    {"an expression's shape", "Fire.dfs", "User.Wind * 4", "User.Wind + 4", 1, 1, "Sparks ParticleUpdate values(+0 ~1 -0) rebuilt"},
    {"a constant index", "Fire.dfs", "Wind[0]", "Wind[1]", 1, 1, "Sparks ParticleSpawn values(+0 ~1 -0) rebuilt"},
    {"a chain", "Fire.dfs", "Minimum = 10", "Minimum = Add_Float(A = 10)", 1, 1, "Sparks ParticleSpawn values(+0 ~1 -0) rebuilt"},
    {"an argument added", "Fire.dfs", "ConeAngle = 30", "ConeAngle = 30, ConeAxis = (0, 0, 1)", 1, 1, "Sparks ParticleSpawn values(+1 ~0 -0) rebuilt"},
    {"an argument removed", "Fire.dfs", "ConeAngle = 30,", "", 1, 1, "Sparks ParticleSpawn values(+0 ~0 -1) rebuilt"},
    {"a module added", "Fire.dfs", "Cool();", "Cool(); Cool(Loss = 2);", 1, 1, "Sparks ParticleUpdate values(+1 ~0 -0) rebuilt"},
    {"a module moved", "Fire.dfs", "Cool();\n            GenerateLocationEvent();", "GenerateLocationEvent(); Cool();", 1, 1, "Sparks ParticleUpdate values(+0 ~0 -0) rebuilt"},
    {"a module disabled", "Fire.dfs", "Cool();", "disabled Cool();", 1, 1, "Sparks ParticleUpdate values(+0 ~0 -0) rebuilt"},
    {"a module re-versioned", "Fire.dfs", "Drag@1.0", "Drag", 1, 1, "Sparks ParticleUpdate values(+0 ~0 -0) rebuilt"},
    {"a static switch", "Fire.dfs", "ColorMode = Unset", "ColorMode = DirectSet", 1, 1, "Sparks ParticleSpawn values(+0 ~1 -0) rebuilt"},
    {"a new attribute", "Fire.dfs", "float Particles.Glow", "Particles.Aaa = 1; float Particles.Glow", 1, 1, "Sparks ParticleSpawn values(+1 ~0 -0) rebuilt"},

    {"a system setting", "Fire.dfs", "WarmupTime = 0.5", "WarmupTime = 1", 0, 0, "System Settings values(+0 ~1 -0)"},
    {"an emitter setting", "Fire.dfs", "RandomSeed = 7;", "RandomSeed = 7; LocalSpace = true;", 1, 0, "Sparks Settings values(+1 ~0 -0)"},
    {"a renderer", "Fire.dfs", "SortMode = ViewDepth", "SortMode = None", 1, 0, "Sparks Renderers values(+0 ~1 -0)"},
    {"an event heading", "Fire.dfs", "SpawnNumber = 2", "SpawnNumber = 5", 1, 0, "Trail OnEvent Sparks.LocationEvent heading values(+0 ~1 -0)"},
    {"a stage heading", "Fire.dfs", "NumIterations = 2", "NumIterations = 3", 1, 0, "Trail Stage Settle heading values(+0 ~1 -0)"},
    {"a default", "Fire.dfs", "Spin = 0.75", "Spin = 0.5", 1, 0, "Sparks Defaults values(+0 ~1 -0)"},
    {"a default that code depends on", "Fire.dfs", "Spin = 0.75", "Spin = User.Rate", 1, 1, "Sparks Defaults values(+0 ~1 -0); Sparks ParticleSpawn values(+0 ~0 -0) rebuilt"},
    {"a parameter's type", "Fire.dfs", "Vector Wind = (1, 2, 3)", "Vector4 Wind = (1, 2, 3, 4)", 1, 2,
     "System Properties values(+0 ~1 -0); Sparks ParticleSpawn values(+0 ~1 -0) rebuilt; Sparks ParticleUpdate values(+0 ~1 -0) rebuilt"},

    {"an emitter added", "Fire.dfs", "Emitter Trail", "Emitter Wisps from \"Wisp\" { } Emitter Trail", 1, 1, "Wisps added"},
    {"an emitter removed", "Fire.dfs", "Emitter Smoke from \"Puff\" { }", "", 0, 0, "Smoke removed"},
    {"emitters reordered", "Parent.dfs", "Emitter Embers", "Emitter Trail { } Emitter Embers", 1, 0, "Embers moved; Sparks moved; Smoke moved"},
    {"an emitter re-based", "Fire.dfs", "\"Puff\"", "\"Wisp\"", 1, 1, "Smoke ParticleSpawn values(+1 ~0 -1) rebuilt"},

    {"a module's code", "Cool.dfm", "-= Loss", "+= Loss", 2, 2, "Embers ParticleUpdate values(+0 ~0 -0) rebuilt; Sparks ParticleUpdate values(+0 ~0 -0) rebuilt"},
    {"a module's default", "Cool.dfm", "Loss = 0.5", "Loss = 0.25", 2, 1, "Sparks ParticleUpdate values(+0 ~0 -0) rebuilt"},
    {"a .dfe", "Puff.dfe", "Mass = 9.0", "Mass = 8.0", 1, 0, "Smoke ParticleSpawn values(+0 ~1 -0)"},
    {"a parent", "Parent.dfs", "Lifetime = 2.25", "Lifetime = Engine.Time", 1, 1, "Embers ParticleSpawn values(+0 ~1 -0) rebuilt"},
};
// clang-format on

TEST(Incremental, AnEditCostsWhatItReaches) {
    for (const Edit& edit : edits) {
        SCOPED_TRACE(edit.name);
        Project project;
        fill(project);
        ASSERT_EQ(project.build("Fire.dfs").mode, Mode::Full);
        project.replace(edit.file, edit.before, edit.after);

        const Report report = project.build("Fire.dfs");
        std::string changes;
        for (const digest::Change& change : report.changes.changes)
            changes += (changes.empty() ? "" : "; ") + change.text();
        EXPECT_EQ(report.mode, *edit.changes == '\0' ? Mode::Unchanged : Mode::Incremental)
            << rendered(report.diagnostics);
        EXPECT_EQ(changes, edit.changes);
        EXPECT_EQ(report.emitters_planned, edit.planned);
        EXPECT_EQ(report.programs_compiled, edit.compiled);
        expect_built_as_in_full(project, report);
    }
}

TEST(Incremental, TheLogSaysWhatWasDone) {
    Project project;
    fill(project);
    EXPECT_EQ(log_text(project.build("Fire.dfs")), "full rebuild (the asset is new)");
    project.replace("Fire.dfs", "Lifetime = 1.5", "Lifetime = 2");
    EXPECT_EQ(log_text(project.build("Fire.dfs")),
              "incremental build -- Sparks ParticleSpawn values(+0 ~1 -0)\n"
              "incremental: 0 emitter(s) and 0 stack(s) rebuilt, 1 input(s) written, 0 reset, nothing to recompile");
    project.replace("Fire.dfs", "Lifetime = 2,", "Lifetime = User.Rate,");
    EXPECT_EQ(log_text(project.build("Fire.dfs")),
              "incremental build -- Sparks ParticleSpawn values(+0 ~1 -0) rebuilt\n"
              "incremental: 0 emitter(s) and 1 stack(s) rebuilt, 0 input(s) written, 1 reset, 1 program(s) compiled");
}

TEST(Incremental, AFailedBuildTouchesNothing) {
    Project project;
    fill(project);
    const Report first = project.build("Fire.dfs");
    const std::string asset = project.get(first.asset);
    const std::string digest = project.get(first.digest);
    for (const char* broken : {"Lifetme = 1.5", "Lifetime = = 1.5", "Lifetime = 1.5 }"}) {
        project.replace("Fire.dfs", "Lifetime = 1.5", broken);
        const Report report = project.build("Fire.dfs");
        EXPECT_EQ(report.mode, Mode::Failed);
        EXPECT_EQ(rendered(report.diagnostics), rendered(project.check("Fire.dfs").diagnostics));
        EXPECT_TRUE(project.get(first.asset) == asset && project.get(first.digest) == digest);
        project.replace("Fire.dfs", broken, "Lifetime = 1.5");
    }
    EXPECT_EQ(project.build("Fire.dfs").mode, Mode::Unchanged);
}

void flip_byte(Project& project, const Path& file, std::size_t at) {
    std::string bytes = project.get(file);
    bytes[at] ^= 1;
    project.put(file, bytes);
}

TEST(Fallback, EachReasonGivesAFullBuildAndThenAnIncrementalOne) {
    struct Case {
        const char* reason;
        void (*spoil)(Project&, const Report&);
    };
    const Case cases[] = {
        {"the asset is new", [](Project& p, const Report& r) { p.disk.remove(r.asset); }},
        {"the asset carries no stored plan", [](Project& p, const Report& r) { p.disk.remove(r.digest); }},
        {"the stored plan is damaged", [](Project& p, const Report& r) { flip_byte(p, r.digest, 500); }},
        {"the stored plan is damaged", [](Project& p, const Report& r) { p.put(r.digest, ""); }},
        {"the stored plan has another format, generator version or options",
         [](Project& p, const Report& r) { flip_byte(p, r.digest, 5); }},
        {"the stored plan has another format, generator version or options",
         [](Project& p, const Report&) { p.build("Fire.dfs", {.strip = true}); }},
        {"the asset changed since its last build", [](Project& p, const Report& r) { flip_byte(p, r.asset, 500); }},
        {"the asset changed since its last build",
         [](Project& p, const Report& r) { p.put(r.asset, p.check("Parent.dfs").asset_bytes); }},
    };
    for (const Case& row : cases) {
        SCOPED_TRACE(row.reason);
        Project project;
        fill(project);
        row.spoil(project, project.build("Fire.dfs"));
        const Report report = project.build("Fire.dfs");
        EXPECT_EQ(log_text(report), std::string("full rebuild (") + row.reason + ")");
        EXPECT_EQ(report.emitters_planned, 4);
        expect_built_as_in_full(project, report);
        project.replace("Fire.dfs", "Lifetime = 1.5", "Lifetime = 2");
        EXPECT_EQ(project.build("Fire.dfs").mode, Mode::Incremental);
    }
}

TEST(Fallback, AFullBuildIsTheDefault) {
    Project project;
    fill(project);
    project.build("Fire.dfs");
    const Report report = project.build("Fire.dfs", {});
    EXPECT_EQ(log_text(report), "full rebuild (requested)");
    EXPECT_EQ(report.emitters_planned, 4);
    expect_built_as_in_full(project, report);
}

TEST(Fallback, AFailedIncrementalWriteIsDoneAgainInFull) {
    struct FailingOnce : MemoryDisk {
        void write(const Path& file, std::span<const std::string_view> pieces) override {
            if (!std::exchange(has_failed, true)) throw std::system_error(std::make_error_code(std::errc::io_error));
            MemoryDisk::write(file, pieces);
        }
        bool has_failed = false;
    } disk;
    Project project;
    fill(project);
    const Report first = project.build("Fire.dfs");
    project.replace("Fire.dfs", "Lifetime = 1.5", "Lifetime = 2");
    for (const Path& file : {first.asset, first.digest}) disk.put(file, project.get(file));

    const Workspace workspace(project.disk, Project::root, std::array{Path("Fire.dfs")}, false);
    const Report report = Builder(disk, {.incremental = true}).build(workspace.items()[0]);
    EXPECT_EQ(log_text(report), "full rebuild (the incremental write failed)");
    for (const Path& file : {first.asset, first.digest})
        project.put(file, std::string(disk.read(file, asset::largest_size)->view));
    expect_built_as_in_full(project, report);
}

}  // namespace
}  // namespace dfx::test
