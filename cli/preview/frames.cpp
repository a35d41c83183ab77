#include "cli/preview/frames.h"

#include <glm/gtc/packing.hpp>

#include "backend/raster/paint.h"
#include "cli/preview/message.h"

namespace dfx::cli::preview {
namespace {

using raster::to_glm;

/// A sprite's four vertices and six indices, in a little over a third of their size. page/shaders.js unpacks it.
struct Sprite {
    glm::vec4 corner_and_blend;
    glm::vec4 across_and_next_u;  ///< the next cell of a sheet lies this far from the present one
    glm::vec4 down_and_next_v;
    glm::vec4 first_and_last_uv;
    glm::vec4 color;
};

constexpr std::uint32_t indices_per_sprite = 6;

std::size_t packed_size(const dfx_batch& batch) {
    switch (batch.renderer->kind) {
        case DFX_SPRITES: return batch.count / indices_per_sprite * sizeof(Sprite);
        case DFX_RIBBONS: return batch.vertex_count * sizeof(dfx_vertex) + batch.count * sizeof(std::uint32_t);
        case DFX_MESHES: return batch.count * sizeof(dfx_mesh_instance);
        default: return 0;
    }
}

void pack(const dfx_draw_list& list, const dfx_batch& batch, std::string& bytes) {
    if (batch.renderer->kind == DFX_MESHES) return append(bytes, std::span(list.meshes + batch.first, batch.count));
    if (batch.renderer->kind == DFX_RIBBONS) {
        append(bytes, std::span(list.vertices + batch.first_vertex, batch.vertex_count));
        for (const std::uint32_t index : std::span(list.indices + batch.first, batch.count)) {
            const std::uint32_t own = index - batch.first_vertex;
            append(bytes, std::span(&own, 1));
        }
    }
    for (std::uint32_t i = 0; batch.renderer->kind == DFX_SPRITES && i < batch.count; i += indices_per_sprite) {
        const dfx_vertex* const v = list.vertices + list.indices[batch.first + i];
        const glm::vec3 corner = to_glm(v[0].position);
        const Sprite sprite{{corner, v[0].blend},
                            {to_glm(v[1].position) - corner, v[0].next_uv.x - v[0].uv.x},
                            {to_glm(v[3].position) - corner, v[0].next_uv.y - v[0].uv.y},
                            {v[0].uv.x, v[0].uv.y, v[2].uv.x, v[2].uv.y},
                            to_glm(v[0].color)};
        append(bytes, std::span(&sprite, 1));
    }
}

}  // namespace

std::uint32_t FrameSender::texture_id(const raster::Texture* texture) {
    if (texture == nullptr) return 0;
    const auto [entry, is_new] = ids_.try_emplace(texture, static_cast<std::uint32_t>(ids_.size()) + 1);
    if (is_new) {
        const raster::Image& image = texture->image();
        std::vector<std::uint64_t> halves(image.pixels.size());
        std::ranges::transform(image.pixels, halves.begin(), glm::packHalf4x16);
        std::string bytes =
            message({{"type", "texture"}, {"id", entry->second}, {"width", image.width}, {"height", image.height}});
        append<std::uint64_t>(bytes, halves);
        link_.send(std::move(bytes));
    }
    return entry->second;
}

std::uint32_t FrameSender::mesh_id(const raster::Mesh& mesh) {
    const auto [entry, is_new] = ids_.try_emplace(&mesh, static_cast<std::uint32_t>(ids_.size()) + 1);
    if (is_new) {
        std::string bytes = message({{"type", "mesh"},
                                     {"id", entry->second},
                                     {"points", mesh.points.size()},
                                     {"indices", mesh.indices.size()}});
        append(bytes, std::span(mesh.points));
        append(bytes, std::span(mesh.indices));
        link_.send(std::move(bytes));
    }
    return entry->second;
}

Json FrameSender::describe(const dfx_batch& batch, std::size_t offset) {
    const dfx_renderer& renderer = *batch.renderer;
    const auto [material, uv_scale] = props_.surface(renderer);
    Json described{{"kind", std::array{"sprites", "meshes", "ribbons"}[renderer.kind]},
                   {"blend", renderer.blend},
                   {"texture", texture_id(material.texture)},
                   {"repeats", {material.repeats.x, material.repeats.y}},
                   {"uvScale", {uv_scale.x, uv_scale.y}},
                   {"offset", offset},
                   {"count", renderer.kind == DFX_SPRITES ? batch.count / indices_per_sprite : batch.count}};
    if (renderer.kind == DFX_RIBBONS) described["vertices"] = batch.vertex_count;
    if (renderer.kind == DFX_MESHES) {
        described["mesh"] = mesh_id(props_.mesh(batch.mesh));
        described["cells"] = {renderer.sub_image_columns, renderer.sub_image_rows};
    }
    return described;
}

void FrameSender::send(const dfx_draw_list& list, Json header) {
    const std::span batches(list.batches, list.batch_count);
    const std::vector<dfx_light> lights = raster::strongest_lights(list);
    std::size_t size = lights.size() * sizeof(dfx_light);
    header["lights"] = lights.size();
    Json& described = header["batches"] = Json::array();
    for (const dfx_batch& batch : batches) {
        if (batch.renderer->kind < DFX_LIGHTS) described.push_back(describe(batch, size));
        size += packed_size(batch);
    }
    std::string bytes = message(header, size);
    append(bytes, std::span(lights));
    for (const dfx_batch& batch : batches) pack(list, batch, bytes);
    link_.send(std::move(bytes));
}

}  // namespace dfx::cli::preview
