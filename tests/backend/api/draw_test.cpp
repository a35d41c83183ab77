#include <algorithm>
#include <numeric>

#include "tests/backend/api/scene.h"

namespace dfx::test {
namespace {

dfx_vec3 operator+(dfx_vec3 a, dfx_vec3 b) {
    return {a.x + b.x, a.y + b.y, a.z + b.z};
}

dfx_vec3 operator*(dfx_vec3 v, float factor) {
    return {v.x * factor, v.y * factor, v.z * factor};
}

dfx_vec3 operator-(dfx_vec3 a, dfx_vec3 b) {
    return a + b * -1;
}

/// Of length 1.
dfx_vec3 front_of(const dfx_draw_list& list, std::size_t triangle) {
    const auto corner = [&](std::size_t k) { return list.vertices[list.indices[3 * triangle + k]].position; };
    const dfx_vec3 a = corner(1) - corner(0);
    const dfx_vec3 b = corner(2) - corner(0);
    const dfx_vec3 normal{a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
    return normal * (1 / std::hypot(normal.x, normal.y, normal.z));
}

dfx_vec3 column(const dfx_mesh_instance& mesh, int k) {
    return {mesh.transform[0][k], mesh.transform[1][k], mesh.transform[2][k]};
}

/// The particle of each sprite, in drawing order.
std::vector<int> sprite_order(const Scene& scene, dfx_view view = front_view) {
    view.wants_material_inputs = true;
    const dfx_draw_list list = scene.draw(view);
    std::vector<int> order;
    for (std::size_t i = 0; i < list.index_count; i += 6)
        order.push_back(static_cast<int>(list.material_inputs[list.indices[i] / 4].particle));
    return order;
}

constexpr dfx_vec3 x{1, 0, 0};
constexpr dfx_vec3 y{0, 1, 0};
constexpr dfx_vec3 z{0, 0, 1};
/// Rolled so that +Y is up and -Z to the right.
constexpr dfx_view rolled_view{{-1000, 0, 0}, x, y};

TEST(Sprites, LieWhereTheirModesPutThem) {
    struct Case {
        const char* name;
        std::string spawn;
        std::string properties;
        dfx_vec3 centre, right, up;
        dfx_view view = front_view;
    };
    // From the camera, this point lies along (0.8, 0.6, 0).
    const std::string aside = "Particles.Position = (0, 750, 0);";
    const dfx_vec3 there{0, 750, 0};
    const std::string blend = "FacingMode = FaceCameraDistanceBlend; MinFacingCameraBlendDistance = ";
    const Case cases[] = {
        {"straight ahead", "", "", {}, y, z},
        {"FaceCamera turns to the eye", aside, "", there, {-0.6F, 0.8F, 0}, z},
        {"FaceCamera rolls with the camera", "", "FacingMode = FaceCamera;", {}, z * -1, y, rolled_view},
        {"an orthographic eye is everywhere", aside, "", there, y, z, {{-1000, 0, 0}, x, z, true}},
        {"FaceCameraPlane", aside, "FacingMode = FaceCameraPlane;", there, y, z},
        {"FaceCameraPosition does not roll",
         aside,
         "FacingMode = FaceCameraPosition;",
         there,
         {-0.6F, 0.8F, 0},
         z,
         rolled_view},
        {"a near blend rolls", "", blend + "2000; MaxFacingCameraBlendDistance = 3000;", {}, z * -1, y, rolled_view},
        {"a far blend does not", "", blend + "100; MaxFacingCameraBlendDistance = 200;", {}, y, z, rolled_view},
        {"a half blend",
         "",
         blend + "500; MaxFacingCameraBlendDistance = 1500;",
         {},
         (y - z) * root_half,
         (y + z) * root_half,
         rolled_view},
        {"a custom facing", "Particles.SpriteFacing = (0, -5, 0);", "FacingMode = CustomFacingVector;", {}, x * -1, z},
        {"a facing is used unasked", "Particles.SpriteFacing = (0, -5, 0);", "", {}, x * -1, z},
        {"flat on the ground", "Particles.SpriteFacing = (0, 0, 1);", "FacingMode = CustomFacingVector;", {}, y, x},
        {"along the velocity, exactly",
         "Particles.Velocity = (30, 40, 0);",
         "Alignment = VelocityAligned;",
         {},
         z * -1,
         {0.6F, 0.8F, 0}},
        {"at rest", "Particles.Velocity = (0, 0, 0);", "Alignment = VelocityAligned;", {}, y, z},
        {"flying at the eye", "Particles.Velocity = (-9, 0, 0);", "Alignment = VelocityAligned;", {}, y, x * -1},
        {"a custom alignment",
         "Particles.SpriteAlignment = (0, 0, -2);",
         "Alignment = CustomAlignment;",
         {},
         y * -1,
         z * -1},
        {"Unaligned ignores it", "Particles.SpriteAlignment = (0, 0, -2);", "Alignment = Unaligned;", {}, y, z},
        {"a custom facing outranks the alignment",
         "Particles.SpriteFacing = (0, 0, 1); Particles.SpriteAlignment = (0, 1, 1);",
         "",
         {},
         x * -1,
         y},
        {"rotation is clockwise",
         "Particles.SpriteRotation = 30;",
         "",
         {},
         {0, 0.8660254F, -0.5F},
         {0, 0.5F, 0.8660254F}},
        {"the renderer's pivot", "", "PivotInUVSpace = (0, 1);", {0, 20, 10}, y, z},
        {"the particle's pivot wins",
         "Particles.PivotOffset = (1, 0.25);",
         "PivotInUVSpace = (0, 1);",
         {0, -20, -5},
         y,
         z},
        {"a camera offset", aside + "Particles.CameraOffset = 50;", "", {-40, 720, 0}, {-0.6F, 0.8F, 0}, z},
        {"a bound position", "Vector Particles.Spot = (7, 0, 0);", "Bind Position -> Particles.Spot;", {7, 0, 0}, y, z},
        {"a binding of the wrong type", "", "Bind Position -> Particles.N;", {}, y, z},
    };
    for (const Case& c : cases) {
        SCOPED_TRACE(c.name);
        Scene scene({c.spawn + "Particles.SpriteSize = (40, 20);", "SpriteRenderer { " + c.properties + " }"});
        const dfx_draw_list list = scene.step().draw(c.view);
        ASSERT_EQ(list.vertex_count, 4U);
        EXPECT_TRUE(near(list.vertices[0].position, c.centre - c.right * 20 + c.up * 10));
        EXPECT_TRUE(near(list.vertices[1].position, c.centre + c.right * 20 + c.up * 10));
        EXPECT_TRUE(near(list.vertices[2].position, c.centre + c.right * 20 - c.up * 10));
        EXPECT_TRUE(near(list.vertices[3].position, c.centre - c.right * 20 - c.up * 10));
    }
}

TEST(Sprites, HaveTheLanguagesDefaults) {
    Scene scene(Burst{});
    const dfx_draw_list list = scene.step().draw();
    ASSERT_EQ(list.batch_count, 1U);
    EXPECT_EQ(list.batches[0].count, 6U);
    EXPECT_EQ(list.batches[0].renderer, scene.effect_info().renderers);
    EXPECT_EQ(list.batches[0].renderer->blend, DFX_BLEND_TRANSLUCENT);
    EXPECT_TRUE(near(list.vertices[0].position, {0, -25, 25}));
    const dfx_color color = list.vertices[3].color;
    EXPECT_EQ((std::array{color.r, color.g, color.b, color.a}), (std::array<float, 4>{1, 1, 1, 1}));
    EXPECT_TRUE(near(front_of(list, 0), x * -1));
    EXPECT_TRUE(near(front_of(list, 1), x * -1));
}

TEST(Sprites, MapTheirTextures) {
    struct Case {
        const char* name;
        std::string spawn;
        std::string properties;
        dfx_vec2 first, size, next;
        float blend = 0;
    };
    const std::string sheet = "SubImageSize = (4, 2);";
    const std::string blended = sheet + "bSubImageBlend = true;";
    const Case cases[] = {
        {"the whole", "", "", {0, 0}, {1, 1}, {0, 0}},
        {"scaled about the middle", "Particles.UVScale = (-1, 0.5);", "", {1, 0.25F}, {-1, 0.5F}, {1, 0.25F}},
        {"one image", "Particles.SubImageIndex = 6.75;", sheet, {0.5F, 0.5F}, {0.25F, 0.5F}, {0.5F, 0.5F}},
        {"blending into the next row",
         "Particles.SubImageIndex = 3.25;",
         blended,
         {0.75F, 0},
         {0.25F, 0.5F},
         {0, 0.5F},
         0.25F},
        {"blending round to the first",
         "Particles.SubImageIndex = 15.5;",
         blended,
         {0.75F, 0.5F},
         {0.25F, 0.5F},
         {0, 0},
         0.5F},
        {"a negative index", "Particles.SubImageIndex = -2;", sheet, {0.5F, 0.5F}, {0.25F, 0.5F}, {0.5F, 0.5F}},
    };
    for (const Case& c : cases) {
        SCOPED_TRACE(c.name);
        Scene scene({c.spawn, "SpriteRenderer { " + c.properties + " }"});
        const dfx_draw_list list = scene.step().draw();
        const dfx_vec2 corners[] = {{0, 0}, {c.size.x, 0}, c.size, {0, c.size.y}};
        for (int k = 0; k < 4; ++k) {
            const dfx_vertex& vertex = list.vertices[k];
            EXPECT_TRUE(near({vertex.uv.x, vertex.uv.y, vertex.blend},
                             {c.first.x + corners[k].x, c.first.y + corners[k].y, c.blend}, 1e-6F));
            EXPECT_TRUE(
                near({vertex.next_uv.x, vertex.next_uv.y}, {c.next.x + corners[k].x, c.next.y + corners[k].y}, 1e-6F));
        }
    }
}

TEST(Sprites, SortInEachMode) {
    // Depths 1000, 1010 and 1020, of which the middle one is far to the side. The custom keys are 2, 0 and 1.
    const std::string spawn =
        "Particles.Position = hlsl { float3(10 * Particles.N, Particles.N == 1 ? 900 : 0, 0) };"
        "int Particles.Key = hlsl { (Particles.N + 2) % 3 };";
    const std::pair<std::string, std::vector<int>> cases[] = {
        {"SortMode = None;", {0, 1, 2}},
        {"SortMode = ViewDepth;", {2, 1, 0}},
        {"SortMode = ViewDistance;", {1, 2, 0}},
        {"SortMode = CustomAscending; Bind CustomSorting -> Particles.Key;", {1, 2, 0}},
        {"SortMode = CustomDecending; Bind CustomSorting -> Particles.Key;", {0, 2, 1}},
        {"", {2, 1, 0}},
        {"BlendMode = Additive;", {0, 1, 2}},
    };
    for (const auto& [properties, order] : cases) {
        Scene scene({spawn, "SpriteRenderer { " + properties + " }", 3});
        EXPECT_EQ(sprite_order(scene.step()), order) << properties;
    }
}

TEST(Sprites, SortStablyAtEverySize) {
    for (const int count : {2, 63, 64, 65, 2047, 5000}) {
        // Keys of both signs, many of them equal.
        Scene scene({"float Particles.Key = hlsl { round(rand(80.0) - 40) * 0.37 };",
                     "SpriteRenderer { SortMode = CustomAscending; Bind CustomSorting -> Particles.Key; }", count});
        scene.step();
        std::vector<float> keys(count);
        for (int i = 0; i < count; ++i) keys[i] = scene.attribute("Key", i);
        std::vector<int> expected(count);
        std::iota(expected.begin(), expected.end(), 0);
        std::ranges::stable_sort(expected, {}, [&](int i) { return keys[i]; });
        EXPECT_EQ(sprite_order(scene), expected) << count;
    }
}

TEST(Renderers, ShowOnlyTheirTag) {
    Scene scene(
        {"Particles.VisibilityTag = hlsl { Particles.N % 3 }; Particles.Position = hlsl { float3(Particles.N, 0, 0) };",
         "SpriteRenderer { RendererVisibility = 2; }", 100});
    std::vector<int> expected;
    for (int i = 98; i > 0; i -= 3) expected.push_back(i);
    EXPECT_EQ(sprite_order(scene.step()), expected);
    const dfx_draw_list list = scene.draw();
    ASSERT_EQ(list.vertex_count, 4 * expected.size());
    for (std::size_t i = 0; i < expected.size(); ++i)
        EXPECT_TRUE(near(list.vertices[list.indices[6 * i]].position, {static_cast<float>(expected[i]), -25, 25}));
}

TEST(Renderers, ComeByHintThenAsWrittenAndFarInstancesFirst) {
    Scene scene(
        {.renderers = R"(SpriteRenderer { Material = "/a"; SortOrderHint = 1; } SpriteRenderer { Material = "/b"; }
        SpriteRenderer { Material = "/c"; bIsEnabled = false; } SpriteRenderer { Material = "/d"; }
        SpriteRenderer { Material = "/e"; Bind RendererEnabled -> User.Show; } DecalRenderer { })",
         .system = "Properties = { bool Show = false; }"});
    const dfx_transform far = dfx_transform_at({500, 0, 0});
    const dfx_instance_options options{&far};
    dfx_instance_id second;
    scene.ok(dfx_instance_create(scene.world, scene.effect, &options, &second));
    const std::int32_t yes = 1;
    scene.ok(dfx_instance_set_ints(scene.world, second, "Show", &yes, 1));
    const auto names = [](const dfx_draw_list& list) {
        std::string text;
        for (const dfx_batch& batch : std::span(list.batches, list.batch_count))
            text += batch.material + std::to_string(batch.instance.slot);
        return text;
    };
    EXPECT_EQ(names(scene.step().draw()), "/b1/d1/e1/a1/b0/d0/a0");
    dfx_draw_list list;
    scene.ok(dfx_world_draw_some(scene.world, &front_view, &scene.instance, 1, &list));
    EXPECT_EQ(names(list), "/b0/d0/a0");
    EXPECT_EQ(list.batches[2].first, 12U);
    EXPECT_EQ(list.indices[12], list.batches[2].first_vertex);
}

TEST(Renderers, DrawOneElementForAnEmitter) {
    Scene scene({.spawn = "Particles.SpriteSize = (1, 1);",
                 .renderers = "SpriteRenderer { SourceMode = Emitter; Bind Color -> User.Tint; }",
                 .count = 5,
                 .system = "Properties = { Color Tint = (0.5, 2, 3, 0.25); }"});
    EXPECT_EQ(scene.draw().batch_count, 0U);
    const dfx_draw_list list = scene.place(dfx_transform_at({100, 0, 0})).step().draw();
    ASSERT_EQ(list.vertex_count, 4U);
    EXPECT_TRUE(near(list.vertices[0].position, {100, -25, 25}));
    EXPECT_EQ(list.vertices[0].color.g, 2);
}

TEST(Renderers, HandOverMaterialInputs) {
    Scene scene(
        {"Particles.DynamicMaterialParameter2 = (1, 2, 3, 4); Particles.MaterialRandom = 0.5; Particles.NormalizedAge "
         "= 0.25;"});
    EXPECT_EQ(scene.step().draw().material_inputs_count, 0U);
    const dfx_draw_list list = scene.draw({{-1000, 0, 0}, x, z, false, true});
    ASSERT_EQ(list.material_inputs_count, 1U);
    const dfx_material_inputs& inputs = list.material_inputs[0];
    EXPECT_EQ((std::array{inputs.dynamic[2][3], inputs.dynamic[0][3], inputs.random, inputs.normalized_age}),
              (std::array{4.0F, 1.0F, 0.5F, 0.25F}));
}

TEST(Renderers, FollowTheOwnerInLocalSpace) {
    Scene scene({"Particles.Position = (10, 0, 0); Particles.Velocity = (1, 0, 0);",
                 "SpriteRenderer { Alignment = VelocityAligned; FacingMode = FaceCameraPlane; } LightRenderer { } "
                 "MeshRenderer { }",
                 1, "LocalSpace = true;"});
    const dfx_draw_list list = scene.step().place({{0, 0, 5}, quarter_turn, {2, 3, 4}}).draw();
    const dfx_vec3 centre{0, 20, 5};
    EXPECT_TRUE(near(list.vertices[0].position, centre + z * 25 + y * 25));
    EXPECT_TRUE(near(list.lights[0].position, centre));
    EXPECT_TRUE(near(column(list.meshes[0], 0), y * 2));
    EXPECT_TRUE(near(column(list.meshes[0], 1), x * -3));
    EXPECT_TRUE(near(column(list.meshes[0], 3), centre));
}

/// Points at Y = 0, 100 and 400, born in the opposite order.
const std::string three_points =
    "Particles.RibbonLinkOrder = hlsl { 2.0 - Particles.N }; Particles.RibbonWidth = 10;"
    "Particles.Position = hlsl { float3(0, 100 * Particles.RibbonLinkOrder * Particles.RibbonLinkOrder, 0) };";

TEST(Ribbons, SpreadAcrossTheirLine) {
    struct Case {
        const char* name;
        std::string spawn;
        std::string properties;
        dfx_vec3 side;
    };
    const Case cases[] = {
        {"facing the screen", "", "", z},
        {"lying flat", "", "FacingMode = Custom;", x},
        {"a side vector", "Particles.RibbonFacing = (3, 0, 4);", "FacingMode = CustomSideVector;", {0.6F, 0, 0.8F}},
        {"twisted about +Y, which turns Z to X", "Particles.RibbonTwist = 30;", "", {0.5F, 0, 0.8660254F}},
    };
    for (const Case& c : cases) {
        SCOPED_TRACE(c.name);
        Scene scene({three_points + c.spawn, "RibbonRenderer { " + c.properties + " }", 3});
        const dfx_draw_list list = scene.step().draw();
        ASSERT_EQ(list.vertex_count, 6U);
        ASSERT_EQ(list.index_count, 12U);
        for (int k = 0; k < 3; ++k) {
            const dfx_vec3 point = y * static_cast<float>(100 * k * k);
            EXPECT_TRUE(near(list.vertices[2 * k].position, point + c.side * 5));
            EXPECT_TRUE(near(list.vertices[2 * k + 1].position, point - c.side * 5));
        }
        for (int triangle = 0; triangle < 4; ++triangle)
            EXPECT_TRUE(near(front_of(list, triangle), {-c.side.z, 0, c.side.x}));
    }
}

TEST(Ribbons, MapTheirTextures) {
    const std::tuple<std::string, std::string, dfx_vec3> cases[] = {
        {"", "", {0, 0.25F, 1}},
        {"", "UVDistribution = ScaledUniformly;", {0, 0.5F, 1}},
        {"", "UVDistribution = TiledOverRibbonLength; UVTilingLength = 50;", {0, 2, 8}},
        {"", "UVDistribution = TiledFromStartOverRibbonLength; UVTilingLength = 50;", {8, 6, 0}},
        {"", "UVScale = (4, 1); UVOffset = (1, 0);", {1, 2, 5}},
        {"",
         R"(UV0Settings = "{\"DistributionMode\": \"TiledOverRibbonLength\", \"TilingLength\": 200}";)",
         {0, 0.5F, 2}},
        {"float Particles.U = hlsl { 3.0 * Particles.N };", "Bind U0Override -> Particles.U;", {6, 3, 0}},
    };
    for (const auto& [spawn, properties, u] : cases) {
        Scene scene({three_points + spawn, "RibbonRenderer { " + properties + " }", 3});
        const dfx_vertex* v = scene.step().draw().vertices;
        EXPECT_TRUE(near({v[0].uv.x, v[3].uv.x, v[4].uv.x}, u, 1e-5F)) << properties;
        EXPECT_TRUE(near({v[2].uv.y, v[3].uv.y}, {0, 1}, 0)) << properties;
    }
}

TEST(Ribbons, HalveTheirCornersAndSkipRepeatedPoints) {
    Scene scene(
        {"Particles.RibbonLinkOrder = hlsl { 1.0 * Particles.N }; Particles.RibbonWidth = 2;"
         "Particles.Position = hlsl { float3(0, Particles.N == 0 ? -70 : 0, Particles.N == 3 ? 10 : 0) };",
         "RibbonRenderer { }", 4});
    const dfx_draw_list list = scene.step().draw();
    ASSERT_EQ(list.vertex_count, 6U);
    EXPECT_TRUE(near(list.vertices[2].position, (z - y) * root_half));
}

TEST(Ribbons, JoinOnlyEqualIds) {
    // Strands of three, two and one points, which are born in turn.
    Scene scene(
        {"int Particles.Strand = hlsl { Particles.N == 5 ? 0 : Particles.N % 3 };"
         "Particles.Position = hlsl { float3(0, Particles.N, 100 * Particles.Strand) };",
         "RibbonRenderer { Bind RibbonID -> Particles.Strand; Bind RibbonLinkOrder -> Particles.N; }", 6});
    const dfx_draw_list list = scene.step().draw();
    ASSERT_EQ(list.batch_count, 1U);
    ASSERT_EQ(list.vertex_count, 10U);
    const dfx_vec3 points[] = {{0, 0, 0}, {0, 3, 0}, {0, 5, 0}, {0, 1, 100}, {0, 4, 100}};
    for (int k = 0; k < 5; ++k)
        EXPECT_TRUE(near((list.vertices[2 * k].position + list.vertices[2 * k + 1].position) * 0.5F, points[k]));
    EXPECT_EQ(std::vector(list.indices, list.indices + list.index_count),
              (std::vector<std::uint32_t>{0, 2, 3, 0, 3, 1, 2, 4, 5, 2, 5, 3, 6, 8, 9, 6, 9, 7}));
}

TEST(Meshes, AreTurnedAndScaled) {
    struct Case {
        const char* name;
        std::string spawn;
        std::string properties;
        std::array<dfx_vec3, 4> columns;
        dfx_view view = front_view;
    };
    const std::string turned = "Particles.MeshOrientation = (0, 0, 0.70710678, 0.70710678);";
    const auto mesh = [](const std::string& fields) { return R"(Meshes = "[{\"mesh\": \"/m\", )" + fields + "}]\";"; };
    const Case cases[] = {
        {"scaled, then turned",
         turned + "Particles.Scale = (2, 3, 4); Particles.Position = (5, 6, 7);",
         "",
         {y * 2, x * -3, z * 4, {5, 6, 7}}},
        {"along the velocity",
         "Particles.Velocity = (0, 30, 40);",
         "FacingMode = Velocity;",
         {{{0, 0.6F, 0.8F}, x * -1, {0, -0.8F, 0.6F}}}},
        {"at rest", "Particles.Velocity = (0, 0, 0);", "FacingMode = Velocity;", {x, y, z}},
        {"straight up", "Particles.Velocity = (0, 0, 3);", "FacingMode = Velocity;", {z, y * -1, x}},
        {"to the eye",
         "Particles.Position = (0, 750, 0);",
         "FacingMode = CameraPosition;",
         {{{-0.8F, -0.6F, 0}, {0.6F, -0.8F, 0}, z, y * 750}}},
        {"to the screen", "", "FacingMode = CameraPlane;", {x * -1, z, y}, rolled_view},
        {"a camera offset", "Particles.CameraOffset = 30;", "", {x, y, z, x * -30}},
        {"pitch", "", mesh(R"(\"rotation\": {\"pitch\": 90})"), {z, y, x * -1}},
        {"roll, then yaw", "", mesh(R"(\"rotation\": {\"yaw\": 90, \"roll\": 90})"), {y, z * -1, x * -1}},
        {"the mesh's own scale and pivot",
         turned,
         mesh(R"(\"scale\": {\"x\": 2, \"y\": 1, \"z\": 1}, \"pivotOffset\": {\"x\": 9})"),
         {y * 2, x * -1, z, y * 9}},
    };
    for (const Case& c : cases) {
        SCOPED_TRACE(c.name);
        Scene scene({c.spawn, "MeshRenderer { " + c.properties + " }"});
        const dfx_draw_list list = scene.step().draw(c.view);
        ASSERT_EQ(list.mesh_count, 1U);
        for (int k = 0; k < 4; ++k) EXPECT_TRUE(near(column(list.meshes[0], k), c.columns[k])) << k;
    }
}

TEST(Meshes, AreBatchedByIndex) {
    // The indices are 3, 2, 1, 0 and -1, and those out of range take the nearest mesh.
    Scene scene(
        {"Particles.MeshIndex = hlsl { 3 - Particles.N }; Particles.Position = hlsl { float3(Particles.N, 0, 0) };",
         R"(MeshRenderer { Meshes = ["/a", "/b", "/c"]; bOverrideMaterials = true; OverrideMaterials = ["/m"]; SortMode = ViewDepth; })",
         5});
    const dfx_draw_list list = scene.step().draw();
    std::string text;
    for (const dfx_batch& batch : std::span(list.batches, list.batch_count)) {
        text.append(batch.mesh).append(batch.material);
        for (const dfx_mesh_instance& mesh : std::span(list.meshes + batch.first, batch.count))
            text += std::to_string(static_cast<int>(mesh.transform[0][3]));
    }
    EXPECT_EQ(text, "/a/m43/b/m2/c/m10");
    EXPECT_EQ(list.batches[0].renderer->blend, DFX_BLEND_OPAQUE);
}

TEST(Lights, ShineWhileEnabled) {
    Scene scene(
        {"Particles.LightEnabled = hlsl { Particles.N == 1 }; Particles.Color = (2, 4, 6, 0.5);"
         "Particles.Position = hlsl { float3(0, 0, 8 * Particles.N) };",
         "LightRenderer { RadiusScale = 3; }", 3});
    const dfx_draw_list list = scene.step().draw();
    ASSERT_EQ(list.light_count, 1U);
    const dfx_light& light = list.lights[0];
    EXPECT_TRUE(near(light.position, z * 8));
    EXPECT_TRUE(near({light.color.r, light.color.g, light.color.b}, {1, 2, 3}));
    EXPECT_EQ(light.radius, 300);
    EXPECT_EQ(light.exponent, 10);
}

TEST(Bounds, HoldWhatIsDrawn) {
    struct Case {
        const char* name;
        Burst burst;
        dfx_vec3 min, max;
    };
    const std::string local = "LocalSpace = true;";
    const std::string spawn =
        "Particles.Position = (10, 0, 0); Particles.SpriteSize = (6, 8); Particles.RibbonWidth = 4;";
    const std::string box = "FixedBounds = box(-1, -2, -3, 4, 5, 6);";
    const Case cases[] = {
        {"a sprite, turned any way", {spawn, "SpriteRenderer { }", 1, local}, {-5, 5, 95}, {5, 15, 105}},
        {"about its corner",
         {spawn, "SpriteRenderer { PivotInUVSpace = (0, 1); }", 1, local},
         {-10, 0, 90},
         {10, 20, 110}},
        {"a ribbon in the world", {spawn, "RibbonRenderer { }"}, {8, -2, -2}, {12, 2, 2}},
        {"a light", {spawn, "LightRenderer { }"}, {-90, -100, -100}, {110, 100, 100}},
        {"fixed for the emitter", {.settings = "CalculateBoundsMode = Fixed;" + box}, {-5, -1, 97}, {2, 4, 106}},
        {"fixed for the system", {.system = "Settings = { " + box + " }"}, {-5, -1, 97}, {2, 4, 106}},
    };
    for (const Case& c : cases) {
        SCOPED_TRACE(c.name);
        Scene scene(c.burst);
        const dfx_box bounds = scene.place({{0, 0, 100}, quarter_turn, {1, 1, 1}}).step().bounds();
        EXPECT_TRUE(near(bounds.min, c.min));
        EXPECT_TRUE(near(bounds.max, c.max));
    }
    const dfx_box empty = Scene(Burst{}).bounds();
    EXPECT_GT(empty.min.x, empty.max.x);
}

/// Every kind of geometry, with nothing symmetrical.
Burst medley(int count) {
    return {
        "Particles.Position = hlsl { rand(float3(100, 200, 300)) }; Particles.Velocity = hlsl { rand(float3(1, 2, 3)) "
        "};"
        "Particles.SpriteRotation = hlsl { rand(360.0) }; Particles.SubImageIndex = hlsl { rand(20.0) };"
        "Particles.MeshOrientation = (0.1, 0.7, 0.5, 0.5); Particles.Scale = (1, 2, 3); Particles.RibbonWidth = 9;"
        "Particles.CameraOffset = 3; Particles.RibbonTwist = 20; Particles.VisibilityTag = hlsl { Particles.N % 5 / 4 "
        "};",
        "SpriteRenderer { SubImageSize = (3, 5); bSubImageBlend = true; } RibbonRenderer { } MeshRenderer { } "
        "LightRenderer { }"
        "SpriteRenderer { Alignment = VelocityAligned; RendererVisibility = 1; }",
        count,
        "LocalSpace = true;",
        "",
        "V2/CurlNoiseForce(); SolveForcesAndVelocity();"};
}

TEST(Space, YUpGivesTheSamePicture) {
    Scene native(medley(20));
    Scene host(medley(20), {DFX_Y_UP_METRES});
    // The quarter turn takes X to the effect's Y, which is the host's Z: that is -90 degrees about the host's Y.
    const dfx_draw_list a =
        native.place({{10, 20, 30}, quarter_turn, {1, 2, 3}}).step().draw({{-900, 50, 70}, {3, 1, 2}, z});
    const dfx_draw_list b = host.place({{0.1F, 0.3F, 0.2F}, {0, -root_half, 0, root_half}, {1, 3, 2}})
                                .step()
                                .draw({{-9, 0.7F, 0.5F}, {3, 2, 1}, y});

    ASSERT_EQ(a.vertex_count, 16 * 4 + 16 * 2 + 4 * 4);
    ASSERT_EQ(std::tuple(a.vertex_count, a.index_count, 16U, 16U),
              std::tuple(b.vertex_count, b.index_count, b.mesh_count, b.light_count));
    for (std::size_t i = 0; i < a.vertex_count; ++i)
        EXPECT_TRUE(near(b.vertices[i].position, y_up(a.vertices[i].position), 1e-4F));
    for (std::size_t i = 0; i < a.index_count / 3; ++i) EXPECT_TRUE(near(front_of(b, i), y_up(front_of(a, i)) * 100));
    for (std::size_t i = 0; i < a.mesh_count; ++i) {
        // The point (100, 200, 300) of the mesh, which the host holds as (1, 3, 2).
        const auto place = [](const dfx_mesh_instance& m, dfx_vec3 p) {
            return column(m, 0) * p.x + column(m, 1) * p.y + column(m, 2) * p.z + column(m, 3);
        };
        EXPECT_TRUE(near(place(b.meshes[i], {1, 3, 2}), y_up(place(a.meshes[i], {100, 200, 300})), 1e-4F));
        EXPECT_TRUE(near(b.lights[i].position, y_up(a.lights[i].position), 1e-4F));
        EXPECT_FLOAT_EQ(b.lights[i].radius, 1);
    }
    EXPECT_TRUE(near(host.bounds().min, y_up(native.bounds().min), 1e-4F));
    EXPECT_TRUE(near(host.bounds().max, y_up(native.bounds().max), 1e-4F));
}

TEST(Results, DependOnNeitherThreadsNorInstructions) {
    const std::string asset = compile(medley(40'003).text());
    const auto bytes_with = [&](const dfx_world_options& options) {
        Scene scene(options);
        scene.start(asset, {.seed = 7});
        const dfx_draw_list list = scene.place({{1, 2, 3}, {1, 2, 3, 4}, {1, 2, 1}}).step(3).draw();
        std::string bytes;
        const auto add = [&](const auto* array, std::size_t count) {
            bytes.append(reinterpret_cast<const char*>(array), count * sizeof *array);
        };
        add(list.vertices, list.vertex_count);
        add(list.indices, list.index_count);
        add(list.meshes, list.mesh_count);
        add(list.lights, list.light_count);
        return bytes;
    };
    const std::string expected = bytes_with({});
    ASSERT_GT(expected.size(), 40'003 * 4 * sizeof(dfx_vertex));
    for (const dfx_simd simd : {DFX_SIMD_BASELINE, DFX_SIMD_SSE4, DFX_SIMD_AVX2, DFX_SIMD_AVX512})
        EXPECT_TRUE(bytes_with({.simd_limit = simd}) == expected) << simd;
    EXPECT_TRUE(bytes_with({.jobs = {3}}) == expected);

    int runs = 0;
    const auto backwards = [](void* user, dfx_task* task, void* context, std::uint32_t parts) {
        ++*static_cast<int*>(user);
        while (parts > 0) task(context, --parts);
    };
    EXPECT_TRUE(bytes_with({.jobs = {5, backwards, &runs}}) == expected);
    EXPECT_GT(runs, 0);
}

}  // namespace
}  // namespace dfx::test
