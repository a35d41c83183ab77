#include <gtest/gtest.h>

#include <limits>
#include <random>

#include "backend/asset/asset.h"
#include "backend/asset/disassemble.h"
#include "backend/codegen/codegen.h"
#include "backend/runtime/jobs.h"
#include "compiler/ir/evaluate.h"
#include "tests/backend/runtime/random_programs.h"

namespace dfx::test {
namespace {

using ir::Op;
using ir::Storage;
using runtime::Simd;
using Limits = std::numeric_limits<float>;

bool same_float(Word a, Word b) {
    return a == b || (std::isnan(real(a)) && std::isnan(real(b)));
}

Rig rig_for(const RandomCase& data, runtime::Host* host) {
    Rig rig;
    rig.lanes = data.lanes;
    rig.uniforms = data.uniforms;
    rig.slots = data.slots;
    rig.host = host;
    return rig;
}

TEST(Vm, AgreesWithAPlainInterpreterOnRandomPrograms) {
    for (std::uint32_t seed = 0; seed < 4000; ++seed) {
        const RandomCase start = random_case(seed);
        const std::size_t lanes = start.lanes[0].size();
        RandomCase expected = start;
        Recorder expected_calls(lanes);
        for (std::size_t lane = 0; lane < lanes; ++lane) interpret(expected, lane, expected_calls);

        const std::string program = compile_program(start.function);
        for (const Simd simd : runtime::supported_simd()) {
            SCOPED_TRACE("seed " + std::to_string(seed) + ", target " + std::to_string(static_cast<int>(simd)));
            Recorder calls(lanes);
            Rig rig = rig_for(start, &calls);
            ASSERT_TRUE(rig.run(program, simd));
            ASSERT_EQ(calls.memory, expected_calls.memory) << asset::disassemble(program);
            for (std::size_t k = 0; k < rig.lanes.size(); ++k) {
                const auto same = [&](Word a, Word b) {
                    return a == b || (k % 3 == 0 && (same_float(a, b) || real(a) == real(b)));
                };
                ASSERT_TRUE(std::ranges::equal(rig.lanes[k], expected.lanes[k], same)) << "variable " << k << '\n'
                                                                                       << asset::disassemble(program);
            }
        }
    }
}

TEST(Vm, RunsOrRefusesEveryDamagedProgram) {
    std::mt19937 random(1);
    int ran = 0;
    int refused = 0;
    for (std::uint32_t seed = 0; seed < 300; ++seed) {
        const RandomCase data = random_case(seed);
        const std::string sound = compile_program(data.function);
        for (int attempt = 0; attempt < 10; ++attempt) {
            std::string damaged = sound;
            damaged[1 + random() % (damaged.size() - 1)] = static_cast<char>(random() % asset::opcode_count);
            try {
                rig_for(data, nullptr).run(damaged);
                ++ran;
            } catch (const asset::InvalidAsset&) {
                ++refused;
            }
        }
    }
    EXPECT_GT(ran, 300);
    EXPECT_GT(refused, 300);
}

/// lane[0] = op(lane[0], lane[1]), or the same on uniforms if bit 0 or 1 of `uniform` is set.
std::string operation(Op op, unsigned uniform = 0, Word imm = 0) {
    Assembler out;
    const Word result = out.variable(Storage::Lane, 0);
    const Word a = (uniform & 1) != 0 ? out.variable(Storage::Uniform, 0) : result;
    const Word b = out.variable((uniform & 2) != 0 ? Storage::Uniform : Storage::Lane, 1);
    out.set(result, out.add({op, out.get(a), out.get(b), 0, imm}));
    return compile_program(out.function);
}

/// The results for all lanes, after checking that every target gives them, and on uniforms too.
std::vector<Word> on_every_target(Op op, const std::vector<Word>& a, const std::vector<Word>& b) {
    const bool gives_floats = op <= Op::Atan2;
    const auto same = [&](Word x, Word y) { return x == y || (gives_floats && same_float(x, y)); };
    const std::string varying = operation(op);
    const std::string uniform = operation(op, 3);
    std::vector<Word> first;
    for (const Simd simd : runtime::supported_simd()) {
        SCOPED_TRACE("target " + std::to_string(static_cast<int>(simd)));
        Rig rig;
        rig.lanes = {a, b};
        rig.run(varying, simd);
        if (first.empty()) first = rig.lanes[0];
        EXPECT_TRUE(std::ranges::equal(rig.lanes[0], first, same));
        for (std::size_t i = 0; i < a.size(); i += a.size() / 40 + 1) {
            rig.lanes = {{0}, {0}};
            rig.uniforms = {a[i], b[i]};
            rig.run(uniform, simd);
            EXPECT_TRUE(same(rig.lanes[0][0], first[i])) << "lane " << i;
        }
    }
    return first;
}

/// Every pair of awkward numbers.
std::array<std::vector<Word>, 2> edge_pairs() {
    std::vector<Word> edges{1, 31, 32, 0x7FFF'FFFF, ir::true_word};
    for (const float x : {0.0F, 0.49999997F, 0.5F, 1.0F, 1.5F, 2.0F, 2.5F, 3.0F, 8388607.5F, 0x1p31F, 1e20F,
                          Limits::min(), Limits::max(), Limits::infinity(), Limits::quiet_NaN()}) {
        edges.insert(edges.end(), {bits(x), bits(-x)});
    }
    std::array<std::vector<Word>, 2> pairs;
    for (const Word a : edges) {
        pairs[0].insert(pairs[0].end(), edges.size(), a);
        pairs[1].insert(pairs[1].end(), edges.begin(), edges.end());
    }
    return pairs;
}

TEST(Vm, ExactOperationsGiveTheBitsOfTheFolder) {
    const auto [a, b] = edge_pairs();
    for (auto op = Op::AddF; op <= Op::UnitFloat; op = static_cast<Op>(static_cast<int>(op) + 1)) {
        if (!ir::is_foldable(op) || op == Op::Select) continue;
        SCOPED_TRACE(asset::info(static_cast<asset::Opcode>(op)).name);
        const std::vector<Word> results = on_every_target(op, a, b);
        for (std::size_t i = 0; i < a.size(); ++i) {
            const Word expected = ir::compute(op, a[i], b[i], 0);
            ASSERT_TRUE(results[i] == expected || (op <= Op::Trunc && same_float(results[i], expected)))
                << real(a[i]) << ", " << real(b[i]) << " gave " << real(results[i]);
        }
    }
}

TEST(Vm, TranscendentalsStayWithinTheirStatedErrors) {
    struct Case {
        const char* name;
        Op op;
        double (*exact)(double, double);
        std::array<float, 2> a;
        std::array<float, 2> b;
        double absolute;
        double relative;
    };
    const auto sine = [](double x, double) { return std::sin(x); };
    const auto logarithm = [](double x, double) { return std::log2(x); };
    const auto power = [](double x, double y) { return std::pow(x, y); };
    const Case cases[] = {
        {"sin near 0", Op::Sin, sine, {-0.01F, 0.01F}, {}, 0, 1.2e-7},
        {"sin", Op::Sin, sine, {-5e4, 5e4}, {}, 2e-7, 0},
        {"cos", Op::Cos, [](double x, double) { return std::cos(x); }, {-5e4, 5e4}, {}, 2e-7, 0},
        {"exp2", Op::Exp2, [](double x, double) { return std::exp2(x); }, {-155, 127.9F}, {}, 1.5e-45, 2e-7},
        {"log2 near 1", Op::Log2, logarithm, {0.01F, 4}, {}, 0, 3e-7},
        {"log2 of huge numbers", Op::Log2, logarithm, {1, 3e38F}, {}, 0, 3e-7},
        {"log2 of denormals", Op::Log2, logarithm, {1e-44F, 1e-38F}, {}, 0, 3e-7},
        {"pow near 1", Op::Pow, power, {0.25, 4}, {-2, 2}, 0, 6e-7},
        {"pow", Op::Pow, power, {0.01F, 100}, {-18, 18}, 0, 1e-5},
        {"atan2", Op::Atan2, [](double y, double x) { return std::atan2(y, x); }, {-9, 9}, {-9, 9}, 0, 4e-7},
    };
    std::mt19937 random(1);
    for (const Case& test : cases) {
        SCOPED_TRACE(test.name);
        std::vector<Word> a;
        std::vector<Word> b;
        while (a.size() < 50'000) {
            a.push_back(bits(std::uniform_real_distribution(test.a[0], test.a[1])(random)));
            b.push_back(bits(std::uniform_real_distribution(test.b[0], test.b[1])(random)));
        }
        const std::vector<Word> results = on_every_target(test.op, a, b);
        for (std::size_t i = 0; i < a.size(); ++i) {
            const double exact = test.exact(real(a[i]), real(b[i]));
            ASSERT_NEAR(real(results[i]), exact, test.absolute + test.relative * std::abs(exact))
                << real(a[i]) << ", " << real(b[i]);
        }
    }
}

TEST(Vm, TranscendentalsTreatSpecialNumbersAsCDoes) {
    const auto [a, b] = edge_pairs();
    for (const Op op : {Op::Sin, Op::Cos, Op::Exp2, Op::Log2, Op::Pow, Op::Atan2}) {
        SCOPED_TRACE(asset::info(static_cast<asset::Opcode>(op)).name);
        const std::vector<Word> results = on_every_target(op, a, b);
        for (std::size_t i = 0; i < a.size(); ++i) {
            const float expected = real(ir::compute(op, a[i], b[i], 0));
            const float found = real(results[i]);
            if (op <= Op::Cos && std::isfinite(real(a[i])) && std::abs(real(a[i])) > 5e4) {
                EXPECT_LE(std::abs(found), 1) << real(a[i]);
            } else {
                EXPECT_TRUE(found == expected || same_float(results[i], bits(expected)) ||
                            std::abs(found - expected) <= 2e-5 * std::abs(expected) + Limits::denorm_min())
                    << real(a[i]) << ", " << real(b[i]) << " gave " << found << ", not " << expected;
            }
        }
    }
    EXPECT_EQ(on_every_target(Op::Pow, {bits(10), bits(-3)}, {bits(2), bits(5)}), (std::vector{bits(100), bits(-243)}));
}

/// The Bezier form, in doubles.
double curve_value(const std::vector<fb::CurveKey>& keys, double time) {
    if (!(time >= keys.front().time())) return keys.front().value();
    const auto b = std::ranges::upper_bound(keys, time, {}, &fb::CurveKey::time);
    const auto a = b - 1;
    if (b == keys.end() || a->interpolation() == fb::Interpolation::Constant) return a->value();
    const double d = double{b->time()} - a->time();
    const double u = (time - a->time()) / d;
    const double v = 1 - u;
    if (a->interpolation() == fb::Interpolation::Linear) return v * a->value() + u * b->value();
    return v * v * v * a->value() + 3 * v * v * u * (a->value() + a->leave() * d / 3) +
           3 * v * u * u * (b->value() - b->arrive() * d / 3) + u * u * u * b->value();
}

TEST(Vm, CurvesFollowTheirFormula) {
    std::mt19937 random(1);
    const auto between = [&](float low, float high) { return std::uniform_real_distribution(low, high)(random); };
    for (const std::size_t count : {1, 2, 3, 7, 15, 16, 3000}) {
        SCOPED_TRACE(std::to_string(count) + " keys");
        std::vector<fb::CurveKey> keys;
        std::vector<Word> times{bits(Limits::infinity()), bits(-Limits::infinity()), bits(Limits::quiet_NaN())};
        for (float time = -1; keys.size() < count; time += random() % 8 == 0 ? 0 : between(0.1F, 1)) {
            keys.emplace_back(time, between(-1, 1), between(-2, 2), between(-2, 2),
                              static_cast<fb::Interpolation>(random() % 3));
            times.push_back(bits(time));
        }
        for (int i = 0; i < 500; ++i) times.push_back(bits(between(-2, keys.back().time() + 1)));

        std::vector<Word> first;
        for (const Simd simd : runtime::supported_simd()) {
            for (const unsigned uniform_handle : {0, 1}) {
                Rig rig;
                rig.uniforms = {rig.resources.add({runtime::CurveChannel(keys)})};
                rig.lanes = {std::vector(times.size(), rig.uniforms[0]), times};
                rig.run(operation(Op::SampleCurve, uniform_handle, 2), simd);
                if (first.empty()) first = rig.lanes[0];
                EXPECT_EQ(rig.lanes[0], first);
            }
        }
        for (std::size_t i = 0; i < times.size(); ++i) {
            ASSERT_NEAR(real(first[i]), curve_value(keys, real(times[i])), 2e-6) << real(times[i]);
        }
    }
}

TEST(Vm, WhatIsNoCurveSamplesAsZero) {
    const std::vector<fb::CurveKey> keys{{0, 7, 0, 0, fb::Interpolation::Linear}};
    const runtime::CurveChannel seven(keys);
    Rig rig;
    const Word two_channels = rig.resources.add({seven, seven});
    const Word three_channels = rig.resources.add({seven, seven, seven});
    const Word no_keys = rig.resources.add({runtime::CurveChannel({})});
    const Word grid = rig.resources.add({});
    rig.lanes = {{three_channels, two_channels, no_keys, grid, 0, grid + 1, ir::true_word}, std::vector<Word>(7)};
    rig.run(operation(Op::SampleCurve, 0, 2));
    EXPECT_EQ(rig.lanes[0], (std::vector<Word>{bits(7), 0, 0, 0, 0, 0, 0}));
}

/// Counts lane[0] down to zero, adding each of its values to lane[1].
std::string countdown() {
    Assembler out;
    const Word left = out.variable(Storage::Lane, 0);
    const Word sum = out.variable(Storage::Lane, 1);
    out.add({Op::Loop});
    out.add({Op::If, out.add({Op::EqualI, out.get(left), out.constant(0)})});
    out.add({Op::Exit});
    out.add({Op::End});
    out.set(sum, out.add({Op::AddI, out.get(sum), out.get(left)}));
    out.set(left, out.add({Op::SubI, out.get(left), out.constant(1)}));
    out.add({Op::End});
    return compile_program(out.function);
}

TEST(Vm, ALongLoopEndsAndAnEndlessOneIsStopped) {
    Rig rig;
    rig.lanes = {{60'000, 0, 4}, {0, 0, 0}};
    EXPECT_TRUE(rig.run(countdown()));
    EXPECT_EQ(rig.lanes[1], (std::vector<Word>{60'000U / 2 * 60'001, 0, 10}));
    rig.lanes[0] = {0, ir::true_word, 0};
    EXPECT_FALSE(rig.run(countdown()));
}

TEST(Vm, ThreadsShareTheBlocks) {
    runtime::ThreadPool threads(3);
    Rig rig;
    rig.jobs = &threads;
    rig.lanes.resize(2, std::vector<Word>(200'001));
    std::vector<Word> sums;
    for (Word i = 0; i < rig.lanes[0].size(); ++i) {
        const Word n = rig.lanes[0][i] = i % 7;
        sums.push_back(n * (n + 1) / 2);
    }
    ASSERT_TRUE(rig.run(countdown()));
    EXPECT_TRUE(rig.lanes[1] == sums);
}

}  // namespace
}  // namespace dfx::test
