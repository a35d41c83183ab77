// However an editor saves a project, and wherever it lies, the asset is the same.
#include <utf8.h>

#include "tests/support/bundle.h"
#include "tests/support/contains.h"
#include "tests/support/shell.h"

namespace dfx::test {
namespace {

const Bundle clean("fx/雨.dfs", R"(System(Name="天气/Pluie d'été") {
    Settings = { ModulePaths = ["/Game/模块"]; }
    Properties = { float 重量 = 2 [Description = "每滴 💧 的质量"]; }
    Emitter 雨滴 from "基础" {
        ParticleUpdate = {
            冷却(损失 = User.重量);
            Particles.Velocity = (0, 0, -9);
            Particles.Mass = hlsl { Particles.Mass // half
                * 0.5 };
            Particles.温度 = hlsl { User.未声明 };
        }
    }
}
// file: fx/基础.dfe
Emitter(Name="Base") {
    ParticleSpawn = { float Particles.温度 = max(1, 3); }
}
// file: fx/冷却.dfm
Module(Name="模块/冷却") {
    Settings = { Usage = [ParticleUpdate]; }
    Inputs = { float 损失; }
    Body = {
#define SCALE 2.0
        float Particles.温度;
        Particles.温度 -= 损失 * SCALE; // each tick
        Particles.Mass = 1;
    }
}
// file: dfx.json
{
    "sources": ["fx"],
    "out": "成品"
}
)");
const Path asset_path = "成品/Game/天气/Pluie d'été.dfxa";

std::string replaced(std::string text, std::string_view before, std::string_view after) {
    for (std::size_t at = 0; (at = text.find(before, at)) != std::string::npos; at += after.size())
        text.replace(at, before.size(), after);
    return text;
}

std::string utf16(const std::string& text, bool big_endian) {
    std::string bytes;
    for (const char16_t unit : u'\uFEFF' + utf8::utf8to16(text)) {
        for (const bool high : {big_endian, !big_endian}) bytes += static_cast<char>(high ? unit >> 8 : unit);
    }
    return bytes;
}

struct Variant {
    std::string_view name;
    std::string (*save)(const std::string&);
    bool keeps_positions = true;
};

Report build(const Variant& variant) {
    Project project;
    for (const Bundle::File& file : clean.files) project.put(file.name, variant.save(file.text));
    return project.check(clean.files[0].name);
}

const Variant as_written{"as written", [](const std::string& text) { return text; }};

TEST(Saved, AnyEncodingOrSpellingGivesTheSameAsset) {
    using Text = const std::string&;
    const Variant variants[] = {
        {"CRLF", [](Text text) { return replaced(text, "\n", "\r\n"); }},
        {"CR", [](Text text) { return replaced(text, "\n", "\r"); }},
        {"UTF-8 with a BOM", [](Text text) { return "\xEF\xBB\xBF" + text; }},
        {"UTF-16LE", [](Text text) { return utf16(text, false); }},
        {"UTF-16BE", [](Text text) { return utf16(text, true); }},
        {"UTF-16LE and CRLF", [](Text text) { return utf16(replaced(text, "\n", "\r\n"), false); }},
        {"no final line end", [](Text text) { return text.substr(0, text.size() - 1); }},
        {"tabs", [](Text text) { return replaced(replaced(text, "    ", "\t"), " = ", "\t=\t"); }, false},
        {"spaces at line ends", [](Text text) { return replaced(text, ";\n", "; \t\n"); }, false},
        {"Chinese comments", [](Text text) { return "// 注释：“雨” {\n" + replaced(text, ";", "; /* 注释；💧 } */"); },
         false},
        {"back-quoted names", [](Text text) { return replaced(replaced(text, "雨滴", "`雨滴`"), "重量", "`重量`"); },
         false},
        {"trailing commas in dfx.json",
         [](Text text) { return replaced(replaced(text, "fx\"]", "fx\",]"), "品\"", "品\","); }},
        {"trailing commas",
         [](Text text) { return replaced(replaced(replaced(text, ");", ",);"), "\") {", "\",) {"), "];", ",];"); },
         false},
    };
    const Report expected = build(as_written);
    // The column counts each Chinese character once.
    ASSERT_TRUE(contains(rendered(expected.diagnostics), "fx/雨.dfs(10,35): warning DFX9002"));
    ASSERT_EQ(expected.asset, Project::root / asset_path);
    ASSERT_FALSE(expected.asset_bytes.empty()) << rendered(expected.diagnostics);
    for (const Variant& variant : variants) {
        SCOPED_TRACE(variant.name);
        const Report report = build(variant);
        EXPECT_EQ(report.asset, expected.asset);
        EXPECT_TRUE(report.asset_bytes == expected.asset_bytes) << rendered(report.diagnostics);
        if (!variant.keeps_positions) continue;
        EXPECT_EQ(rendered(report.diagnostics), rendered(expected.diagnostics));
    }
}

TEST(Saved, AnEncodingThatCannotBeKnownIsRefusedNotGuessed) {
    const std::string system = R"(System(Name="Pluie") { Emitter Goutte { } })";
    const std::pair<std::string_view, std::string> cases[] = {
        {"Latin-1 in a name", replaced(system, "Goutte", "\xC9t\xE9")},
        {"Latin-1 in a string", replaced(system, "Pluie", "\xC9t\xE9")},
        {"GBK in a name", replaced(system, "Goutte", "\xD3\xEA\xB5\xCE")},
    };
    for (const auto& [name, text] : cases) {
        SCOPED_TRACE(name);
        Project project;
        project.put("rain.dfs", text);
        const Report report = project.check("rain.dfs");
        EXPECT_EQ(report.mode, Report::Mode::Failed);
        EXPECT_TRUE(contains(rendered(report.diagnostics), "UTF-8"));
    }
}

TEST(Saved, TheProjectsFolderNeverReachesTheOutputs) {
    const Report expected = build(as_written);
    Scratch project;
    for (const Path folder : {"plain", "My Effects (old copy)", "Éffets d'été", "e\u0301te\u0301", "特效 💧"}) {
        SCOPED_TRACE(folder);
        for (const Bundle::File& file : clean.files) project.put(folder / file.name, file.text);
        const Outcome outcome = project.dfx({"build", folder});
        EXPECT_EQ(outcome.exit_code, 0);
        EXPECT_TRUE(contains(outcome.err, folder.native() + "/fx/雨.dfs(10,35)"));
        EXPECT_TRUE(project.get(folder / asset_path) == expected.asset_bytes);
        EXPECT_TRUE(project.get((folder / asset_path).native() + ".digest") == expected.digest_bytes);
        EXPECT_EQ(project.dfx({"verify", folder}).exit_code, 0);
    }
}

}  // namespace
}  // namespace dfx::test
