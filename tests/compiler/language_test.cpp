// What the language means, judged by the particles that a system ends up with.
#include <gtest/gtest.h>

#include <bit>
#include <cmath>
#include <numbers>

#include "backend/runtime/instance.h"
#include "tests/support/project.h"

namespace dfx::test {
namespace {

using Numbers = std::vector<double>;
using std::numbers::pi;

/// `Particles.Out` of the first emitter's first particle, after one tick.
Numbers result_of(Project& project) {
    const Report report = project.check("Test.dfs");
    if (report.mode == Report::Mode::Failed) {
        ADD_FAILURE() << rendered(report.diagnostics);
        return {};
    }
    const runtime::Effect effect = runtime::load(report.asset_bytes);
    runtime::Instance instance(effect);
    runtime::Machine machine;
    instance.advance(0.25F, machine);
    Numbers numbers;
    for (const runtime::Variable& attribute : effect.emitters[0].attributes) {
        for (std::uint32_t i = 0; attribute.name == "Particles.Out" && i < attribute.width(); ++i) {
            const runtime::Word word = instance.attribute(0, attribute, i)[0];
            numbers.push_back(attribute.scalar == fb::Scalar::Float ? double{std::bit_cast<float>(word)}
                                                                    : static_cast<std::int32_t>(word));
        }
    }
    return numbers;
}

void expect_near(const Numbers& actual, const Numbers& expected) {
    ASSERT_EQ(actual.size(), expected.size());
    for (std::size_t i = 0; i < actual.size(); ++i)
        EXPECT_NEAR(actual[i], expected[i], 2e-5 * (1 + std::abs(expected[i])));
}

constexpr const char* one_birth = "EmitterUpdate = { EmitterState(); SpawnBurst_Instantaneous(); }";

/// The parameters keep the compiler from folding what a row means to run.
std::string system_with(const std::string& emitter, const std::string& more = "") {
    return R"(System(Name="Test") { Settings = { ModulePaths = ["/Game"]; }
        Properties = { float Half = 0.5; int Seven = 7; int Two = 2; bool Yes = true; Vector V = (1, 2, 3); Color Tint = (0.1, 0.2, 0.3, 0.4); }
        Emitter E { )" +
           std::string(one_birth) + emitter + " } " + more + " }";
}

struct Row {
    const char* text;
    Numbers expected;
};

TEST(Language, Statements) {
    const Row rows[] = {
        {"Particles.Out = 3;", {3}},
        {"Particles.Out = (1, -2.5);", {1, -2.5}},
        {"float Particles.Out = 1 / 2;", {0.5}},
        {"Particles.Out = hlsl { 1 / 2 };", {0}},
        {"Particles.Out = hlsl { User.Seven / 2 + User.Half * 3 };", {4.5}},
        {"int Particles.Out = int(-7.9);", {-7}},
        {"int Particles.Out = User.Half * 7;", {3}},
        {"Particles.Out = User.Half / User.V;", {0.5, 0.25, 0.5 / 3}},
        {"Particles.Out = User.Half / length((3, 4));", {0.1}},
        {"Particles.Out = -User.half + 7 % 4 * 2;", {5.5}},
        {"Vector Particles.Out = User.Half * 2;", {1, 1, 1}},
        {"Particles.Out = User.Tint.bgr;", {0.3, 0.2, 0.1}},
        {"Particles.Out = (User.V.xy, User.Half, 1);", {1, 2, 0.5, 1}},
        {"Particles.Out = 1 + Add_Float(A = User.Half, B = sin(PI / 2)) * hlsl { 2 };", {4}},
        {"Particles.A = 1.0; Particles.Out = Particles.A * 2; Particles.A = 5.0;", {2}},
        {"Particles.Out = 1; disabled Particles.Out = 2;", {1}},
        {"Particles.Lifetime = 2; Particles.Out = Particles.Lifetime / 4;", {0.5}},
        {"Particles.Position = User.V; Vector Particles.Out = Particles.Position;", {1, 2, 3}},
        {"Transient.X = 4; StackContext.Out = Transient.X;", {4}},
        {"Particles.Out = User.Undeclared + 1;", {1}},
        {"Particles.Out = hlsl { float t = User.Half; // twice\n return t + t; };", {1}},
        {"#Region \"a\" Particles.`Odd (name)` = 6 #EndRegion Particles.Out = `Particles.odd (NAME)`", {6}},
        {"Particles.Out = FloatFromCurve(FloatCurve = curve { 0 -> 0; 1 -> 1 }, CurveIndex = 0.25,);",
         {3.0 / 16 - 2.0 / 64}},
        {"Particles.Out = FloatFromCurve(curve_index = 0.25, FloatCurve = curve { 1 -> 8; 0 -> 4 [Interp=Linear] });",
         {5}},
        {R"(Particles.Out = FloatFromCurve(CurveIndex = 1, FloatCurve = "{\"curve\":{\"keys\":[{\"time\":0,\"value\":2},{\"time\":4,\"value\":10}]}}");)",
         {4}},
        {"Particles.Velocity = User.V; SolveForcesAndVelocity(DeltaTime = 2) as Step; Particles.Out = "
         "Output.Step.Position;",
         {2, 4, 6}},
        {"SolveForcesAndVelocity(); SolveForcesAndVelocity(Velocity = User.V); Particles.Out = "
         "Output.SolveForcesAndVelocity001.Velocity;",
         {1, 2, 3}},
        {"ScaleColor(ScaleRGB = (1, 0.5, 0), ScaleRGB = true); Particles.Out = Particles.Color;", {1, 0.5, 0, 1}},
        {"V2/InitializeParticle(Mass = 3, MassMode = NewEnumerator1); Particles.Out = Particles.Mass;", {3}},
        {"V2/InitializeParticle(MassMode = 1, `Module.Mass` = 4); Particles.Out = Particles.Mass;", {4}},
    };
    for (const Row& row : rows) {
        SCOPED_TRACE(row.text);
        Project project;
        project.put("Test.dfs", system_with(std::string("ParticleSpawn = { ") + row.text + " }"));
        expect_near(result_of(project), row.expected);
    }
}

TEST(Language, Sections) {
    const Row rows[] = {
        {"Defaults = { float Particles.Heat = 0.25; } ParticleUpdate = { Particles.Out = Particles.Heat; }", {0.25}},
        {"Defaults = { Vector Particles.Drift = User.V; } ParticleUpdate = { Particles.Out = Particles.Drift; }",
         {1, 2, 3}},
        {"Defaults = { float Transient.K = 3; float Emitter.L = User.Half; } ParticleUpdate = { Particles.Out = "
         "Transient.K + Emitter.L; }",
         {3.5}},
        {"ParticleUpdate = { Particles.A = 9; Particles.Out = Particles.Initial.A; } ParticleSpawn = { Particles.A = "
         "2; }",
         {2}},
        {"ParticleSpawn = { Particles.Out = 1; } ParticleSpawn = { Particles.Out = Particles.Out + 2; }", {3}},
        {"EmitterSpawn = { Emitter.N = User.Seven; } ParticleSpawn = { Particles.Out = Emitter.N; }", {7}},
    };
    for (const Row& row : rows) {
        SCOPED_TRACE(row.text);
        Project project;
        project.put("Test.dfs", system_with(row.text));
        expect_near(result_of(project), row.expected);
    }
}

TEST(Language, ComputedParametersAndSystemStacks) {
    Project project;
    project.put(
        "Test.dfs",
        system_with("ParticleSpawn = { Particles.Out = (User.Twice, System.Sum); }",
                    "Properties = { float Twice = User.Half * 4; } SystemSpawn = { System.Sum = User.Twice + 1; }"));
    expect_near(result_of(project), {2, 3});
}

TEST(Language, LayersMergeChildOverParentOverBase) {
    Project project;
    project.put("DFX/Bases/Base.dfe", std::string(R"(Emitter(Name="FX/NE_Base") { )") + one_birth + R"(
        Defaults = { float Particles.A = 1; float Particles.B = 1; float Particles.C = 1; }
        ParticleSpawn = { Particles.A = 100; }
        ParticleUpdate = { Particles.Out = (Particles.A, Particles.B, Particles.C, User.D); } })");
    for (const char* base : {R"(from "DFX/Bases/Base")", R"(inherits "/Game/FX/NE_Base")"}) {
        SCOPED_TRACE(base);
        project.put("DFX/Parent.dfs",
                    std::string(R"(System(Name="Parent") { Properties = { float D = 1; } Emitter E )") + base +
                        " { Defaults = { float Particles.B = 2; float Particles.C = 2; } ParticleSpawn = { } } }");
        project.put(
            "Test.dfs",
            R"(System(Name="Test", Parent="Parent") { Properties = { float d = 4; } Emitter e { Defaults = { float Particles.C = 3; } } })");
        expect_near(result_of(project), {1, 2, 3, 4});
    }
}

TEST(Language, ModulesHaveEnumsVersionsLibrariesAndState) {
    const Row rows[] = {
        {"Pick();", {20}},
        {"Pick@1.0();", {10}},
        {"Pick(Way = Other, Amount = 3);", {6}},
        {"Pick(Amount = 3, Way = second, Twice = User.Yes);", {12}},
        {"Pick(); Pick() as Again; Particles.Out = Particles.Pick.Calls + Particles.Again.Calls + Output.Again.Result;",
         {22}},
    };
    for (const Row& row : rows) {
        SCOPED_TRACE(row.text);
        Project project;
        project.put(
            "Ways.dfm",
            R"(Library(Name="Ways") { Enum Way = { First; Second [Alias="Other"]; } Body = { float Doubled(float x) { return 2 * x; } } })");
        project.put("Pick.dfm", R"(Module(Name="Pick") {
            Settings = { Usage = Particle; Uses = ["/Game/Ways"]; Versions = ["1.0", "2.0"]; }
            Inputs = { Way Way; When (Way == Second) { float Amount; } bool Twice = false [StaticSwitch]; }
            Body = {
                float Particles.Module.Calls;
                Particles.Module.Calls++;
                float Output.Module.Result = Way == Way.Second ? Doubled(Module.Amount) : Version == `1.0` ? 10 : 20;
                float Particles.Out = Twice ? Doubled(Output.Module.Result) : Output.Module.Result;
            } })");
        project.put("Test.dfs", system_with(std::string("ParticleSpawn = { ") + row.text + " }"));
        expect_near(result_of(project), row.expected);
    }
}

TEST(Hlsl, Bodies) {
    const double h = 0.5;
    // Each body sets the float4 `o`. h is 0.5, n is 7 and v is (1, 2, 3), none of them constant.
    const Row rows[] = {
        {"o = float4(v.zy, n / 2, n % 4);", {3, 2, 3, 3}},
        {"o.wx = v.xy; o.g = -n / 2; o[2] = -n % 4;", {2, -3, -3, 1}},
        {"int3 i = (int3)floor(v * -h); o.xyz = i; o.w = int(h * 5.9);", {-1, -1, -2, 2}},
        {"v /= n; o = v.xxyy * 7;", {1, 1, 2, 2}},
        {"int k = n; o.x = k++; o.y = ++k; k <<= 2; k |= 1; k ^= 4; o.z = k; o.w = -n >> 1;", {7, 9, 33, -4}},
        {"uint u = 0xFFFFFFF0u + n; o = float4(u >> 28, u > 5, u / 0x10000000, uint(4e9 * 2 * h) / 1000000);",
         {15, 1, 15, 4000}},
        {"o = float4(h < 1 && n > 9, h < 1 || n > 9, !(n == 7), n >= 7 ? (h > 1 ? 1 : 2) : 3);", {0, 1, 0, 2}},
        {"o.xyz = v > 1.5 ? v : -v; o.w = all(v) + 2 * any(v > 5);", {-1, 2, 3, 1}},
        {"o = (1, 2, 3, h);", {h, h, h, h}},
        {"o.x = v[n - 5]; o.y = v[n]; o[n - 5] = 8; o[n] = 9;", {3, 0, 8, 0}},
        {"if (n > 9) o = 1; else if (n > 5) { o = 2; } else o = 3;", {2, 2, 2, 2}},
        {"for (int i = 0; i < n; i++) { if (i == 2) continue; if (i == 5) break; for (int j = 0; j <= i; ++j) o.x += "
         "1; o.y += i; }",
         {12, 8, 0, 0}},
        {"int i = n; while (i > 0) { i -= 2; o.x++; } do { o.y++; } while (i > 0); for (;;) { if (++o.z > h * 6) "
         "break; }",
         {4, 1, 4, 0}},
        {"for (int i = 5; i <= n + 1; ++i) switch (i) { case 5: o.x++; case 6: o.y++; break; default: o.w++; continue; "
         "case 7: o.z++; }",
         {1, 2, 1, 1}},
        {"float unset; { float h = 3; o.y = h; } o.x = unset; o.z = h;", {0, 3, h, 0}},
        {"float Find(int limit, out int tries, inout float sum) { for (tries = 0; ; ++tries) { sum += 1; if (tries * "
         "tries > limit) return tries * 10; } } "
         "o.z = 5; int tries; o.x = Find(n, tries, o.z); o.y = tries;",
         {30, 3, 9, 0}},
        {"float F(float x) { return 1; } float F(float3 x) { return 3; } o.xy = float2(F(h), F(v));", {1, 3, 0, 0}},
        {"float4x4 m = float4x4(float4(0, 1, 0, 0), float4(-1, 0, 0, 0), float4(0, 0, 2, 0), float4(v, 1)); o = "
         "mul(float4(v, 1), m);",
         {-1, 3, 9, 1}},
        {"float3x3 m = float3x3(v, 0, 1, 4, 5, 6, 0); o = float4(mul(m, v).xy, transpose(m)[0].z + m._m12, "
         "determinant(m));",
         {14, 14, 9, 1}},
        {"#define K (n + 1)\n#if GPU_SIMULATION\n o = $;\n#elif defined(K) && 2 > 1\n o.x = K * 2;\n#else\n o = "
         "5;\n#endif\n",
         {16, 0, 0, 0}},
        {"o = float4(saturate(-h), frac(-h * 2.5), clamp(n, 0, 5), lerp(2, 4, h));", {0, 0.75, 5, 3}},
        {"o = float4(length(v), dot(v, v), distance(v, 1), normalize(v * 0).x);", {std::sqrt(14), 14, std::sqrt(5), 0}},
        {"o = float4(cross(v, float3(0, 1, 0)), sign(-h));", {-3, 0, 1, -1}},
        {"o = float4(reflect(v, float3(0, 0, 1)), rsqrt(n));", {1, 2, -3, 1 / std::sqrt(7)}},
        {"o.xy = refract(float2(0.6, -0.8), float2(0, 1), h);", {0.3, -std::sqrt(0.91), 0, 0}},
        {"o = float4(fmod(-n, 2 * h + 1), step(h, 0.5), smoothstep(0, 2, h), abs(-n));", {-1, 1, 0.15625, 7}},
        {"o = float4(round(h * 5), trunc(-h * 3), ceil(h), mad(h, 4, 1));", {2, -1, 1, 3}},
        {"o = float4(sin(h), cos(h), tan(h), atan2(-h, -1));",
         {std::sin(h), std::cos(h), std::tan(h), std::atan2(-h, -1)}},
        {"sincos(h, o.x, o.y); o.zw = float2(radians(n), degrees(h));",
         {std::sin(h), std::cos(h), 7 * pi / 180, 90 / pi}},
        {"o = float4(asin(h), acos(h), atan(h), TWO_PI);", {std::asin(h), std::acos(h), std::atan(h), 2 * pi}},
        {"o = float4(exp(h), log(n), log10(n), pow(-h, 3));", {std::exp(h), std::log(7), std::log10(7), -0.125}},
        {"o = float4(sinh(h), cosh(h), tanh(h), rcp(h));", {std::sinh(h), std::cosh(h), std::tanh(h), 2}},
        {"o = float4(isnan(sqrt(-h)), isinf(1 / (h - h)), isfinite(h), asfloat(asint(h) + 0x800000));", {1, 1, 1, 1}},
        {"o = float4(min(n, 3), max(n, 3u), min(h, 0.25), max(v, 2.5).x);", {3, 7, 0.25, 2.5}},
    };
    for (const Row& row : rows) {
        SCOPED_TRACE(row.text);
        Project project;
        project.put(
            "Row.dfm",
            std::string(
                R"(Module(Name="Row") { Settings = { Usage = ParticleSpawn; } Inputs = { float h; int n; Vector v; }
            Body = { float4 o; )") +
                "\n" + row.text + " Vector4 Particles.Out = o; } }");
        project.put("Test.dfs", system_with("ParticleSpawn = { Row(h = User.Half, n = User.Seven, v = User.V); }"));
        expect_near(result_of(project), row.expected);
    }
}

TEST(Hlsl, GpuSimulationFollowsTheSimTarget) {
    for (const bool gpu : {false, true}) {
        Project project;
        project.put("Row.dfm",
                    "Module(Name=\"Row\") { Settings = { Usage = ParticleSpawn; } Body = { int Particles.Out = 1;\n"
                    "#if GPU_SIMULATION // {\n Particles.Out = 2; return;\n#endif\n Particles.Out += 10; } }");
        project.put("Test.dfs", system_with(std::string("Settings = { SimTarget = ") + (gpu ? "GPU" : "CPU") +
                                            "; } ParticleSpawn = { Row(); }"));
        expect_near(result_of(project), {gpu ? 2.0 : 11.0});
    }
}

TEST(Randomness, AnEditElsewhereReshufflesNothing) {
    const auto draw = [](const std::string& before, const std::string& target = "Out") {
        Project project;
        project.put("Test.dfs", system_with("ParticleSpawn = { " + before + " Particles." + target +
                                            " = RandomRangeFloat(); Particles.Out = Particles." + target + "; }"));
        return result_of(project);
    };
    EXPECT_EQ(draw(""), draw("Particles.Other = RandomRangeFloat(); SphereLocation();"));
    EXPECT_NE(draw(""), draw("", "Other"));
}

}  // namespace
}  // namespace dfx::test
