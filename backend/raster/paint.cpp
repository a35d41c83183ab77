#include "backend/raster/paint.h"

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>
#include <glm/mat3x3.hpp>

namespace dfx::raster {
namespace {

constexpr glm::vec3 ground_color{0.035F, 0.035F, 0.038F};
/// Of a sprite's shorter side.
constexpr float soft_share = 0.25F;
/// Instances of a mesh are drawn in groups of about this many vertices.
constexpr std::size_t group_size = 1U << 14U;

/// Within the limits, with NaN as the lower.
glm::vec4 tamed(glm::vec4 v, float low, float high) {
    for (int i = 0; i < 4; ++i) v[i] = std::min(high, std::max(low, v[i]));
    return v;
}

/// The largest number that an engine's half-float buffer holds.
constexpr float half_max = 65504;

class Painter {
public:
    Painter(const dfx_draw_list& list, Props& props, Canvas& canvas)
        : list_(list), props_(props), canvas_(canvas), lights_(strongest_lights(list)) {}

    /// A disc about the subject, which fades into the backdrop.
    void draw_ground() {
        const Camera& camera = canvas_.camera();
        const glm::vec2 centre = camera.position + camera.forward * camera.distance;
        const float side = 5 * camera.distance * std::max(camera.slope.x, camera.slope.y);
        vertices_.clear();
        for (const glm::vec2 uv : {glm::vec2(0, 0), glm::vec2(1, 0), glm::vec2(1, 1), glm::vec2(0, 1)}) {
            vertices_.push_back({.position = {centre + (uv - 0.5F) * side, 0},
                                 .normal = {0, 0, 1},
                                 .color = {ground_color, 1},
                                 .uvs = {uv, uv}});
        }
        indices_ = {0, 1, 2, 0, 2, 3};
        const Texture fade(soft_spot({true, true}));
        canvas_.draw({.texture = &fade, .lighting = &lighting_, .writes_depth = true}, vertices_, indices_);
    }

    void draw(const dfx_batch& batch) {
        const dfx_renderer_kind kind = batch.renderer->kind;
        vertices_.clear();
        indices_.clear();
        if (kind == DFX_MESHES) draw_meshes(batch);
        if (kind == DFX_SPRITES || kind == DFX_RIBBONS) draw_triangles(batch);
    }

private:
    void draw_triangles(const dfx_batch& batch) {
        const auto [material, uv_scale] = props_.surface(*batch.renderer);
        for (const dfx_vertex& vertex : std::span(list_.vertices + batch.first_vertex, batch.vertex_count)) {
            const glm::vec4 uvs(vertex.uv.x, vertex.uv.y, vertex.next_uv.x, vertex.next_uv.y);
            vertices_.push_back({.position = to_glm(vertex.position),
                                 .blend = vertex.blend,
                                 .color = tamed(to_glm(vertex.color), 0, half_max),
                                 .uvs = tamed(uvs, -half_max, half_max) * glm::vec4(uv_scale, uv_scale)});
        }
        for (const std::uint32_t index : std::span(list_.indices + batch.first, batch.count)) {
            indices_.push_back(index - batch.first_vertex);
        }
        const std::size_t corners = batch.renderer->kind == DFX_SPRITES ? 4 : 2;
        for (std::size_t first = 0; first + corners <= vertices_.size() && !is_solid(material.blend);
             first += corners) {
            Vertex* const v = &vertices_[first];
            widen(v[0], v[1], material.blend);
            if (corners == 2) continue;
            widen(v[3], v[2], material.blend);
            widen(v[0], v[3], material.blend);
            widen(v[1], v[2], material.blend);
            soften({v, corners});
        }
        canvas_.draw(material, vertices_, indices_);
    }

    /// What is thinner than a pixel would slip between the samples and flicker, so it is drawn a pixel wide and that
    /// much fainter.
    void widen(Vertex& a, Vertex& b, dfx_blend blend) const {
        const glm::vec3 middle = (a.position + b.position) / 2.0F;
        const float share = glm::distance(a.position, b.position) / canvas_.pixel_size(middle);
        if (!(share > 0 && share < 1)) return;
        for (Vertex* end : {&a, &b}) {
            end->position = middle + (end->position - middle) / share;
            end->color *= blend == DFX_BLEND_PREMULTIPLIED ? glm::vec4(share) : glm::vec4(1, 1, 1, share);
        }
    }

    /// A standing sprite stands for a volume, so it fades where it meets a surface. A level one lies on the ground.
    static void soften(std::span<Vertex> quad) {
        const glm::vec3 across = quad[1].position - quad[0].position;
        const glm::vec3 down = quad[3].position - quad[0].position;
        if (!(std::abs(glm::normalize(glm::cross(across, down)).z) < 0.99F)) return;
        for (Vertex& vertex : quad) vertex.softness = soft_share * std::min(glm::length(across), glm::length(down));
    }

    void draw_meshes(const dfx_batch& batch) {
        const Mesh& mesh = props_.mesh(batch.mesh);
        Material material = props_.surface(*batch.renderer).material;
        if (is_solid(material.blend)) material.lighting = &lighting_;
        for (std::uint32_t i = 0; i < batch.count; ++i) {
            add_instance(mesh, list_.meshes[batch.first + i], *batch.renderer);
            if (vertices_.size() < group_size && i + 1 < batch.count) continue;
            canvas_.draw(material, vertices_, indices_);
            vertices_.clear();
            indices_.clear();
        }
    }

    void add_instance(const Mesh& mesh, const dfx_mesh_instance& instance, const dfx_renderer& renderer) {
        const glm::mat4x3 transform = transform_of(instance);
        // The cofactors turn normals as the inverse transpose does, and exist for a flattened mesh too.
        const glm::mat3 cofactors(glm::cross(transform[1], transform[2]), glm::cross(transform[2], transform[0]),
                                  glm::cross(transform[0], transform[1]));
        const glm::vec4 color = tamed(to_glm(instance.color), 0, half_max);
        const glm::vec2 cells(renderer.sub_image_columns, renderer.sub_image_rows);
        const float image = std::min(half_max, std::max(0.0F, instance.sub_image));
        const auto cell = [&](float index) {
            return glm::vec2(std::fmod(std::floor(index), cells.x), std::floor(index / cells.x));
        };
        const glm::vec4 both_cells(cell(image), cell(image + 1));

        const auto first = static_cast<std::uint32_t>(vertices_.size());
        for (const auto& [position, normal, uv] : mesh.points) {
            vertices_.push_back({.position = transform * glm::vec4(position, 1),
                                 .blend = image - std::floor(image),
                                 .normal = glm::normalize(cofactors * normal),
                                 .color = color,
                                 .uvs = (tamed({uv, uv}, -half_max, half_max) + both_cells) / glm::vec4(cells, cells)});
        }
        for (const std::uint32_t index : mesh.indices) indices_.push_back(first + index);
    }

    const dfx_draw_list& list_;
    Props& props_;
    Canvas& canvas_;
    std::vector<dfx_light> lights_;
    Lighting lighting_{lights_, canvas_.camera().position};
    std::vector<Vertex> vertices_;
    std::vector<std::uint32_t> indices_;
};

}  // namespace

std::vector<dfx_light> strongest_lights(const dfx_draw_list& list) {
    const auto strength = [](const dfx_light& light) {
        return (light.color.r + light.color.g + light.color.b) * light.radius;
    };
    std::vector<dfx_light> lights(list.lights, list.lights + list.light_count);
    std::erase_if(lights, [&](const dfx_light& light) { return !(strength(light) > 0 && light.exponent >= 0); });
    std::ranges::stable_sort(lights, std::greater(), strength);
    lights.resize(std::min(lights.size(), max_lights));
    return lights;
}

glm::mat4x3 transform_of(const dfx_mesh_instance& instance) {
    glm::mat4x3 matrix(0);
    for (int column = 0; column < 4; ++column) {
        for (int row = 0; row < 3; ++row) matrix[column][row] = instance.transform[row][column];
    }
    return matrix;
}

void paint(const dfx_draw_list& list, Props& props, bool has_ground, Canvas& canvas) {
    Painter painter(list, props, canvas);
    if (has_ground) painter.draw_ground();
    for (const bool solids : {true, false}) {
        for (const dfx_batch& batch : std::span(list.batches, list.batch_count)) {
            if (is_solid(batch.renderer->blend) == solids) painter.draw(batch);
        }
    }
}

}  // namespace dfx::raster
