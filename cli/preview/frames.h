#pragma once

#include <map>

#include "backend/raster/props.h"
#include "cli/preview/server.h"
#include "cli/terminal.h"

namespace dfx::cli::preview {

/// Sends draw lists to the page, each after those of its textures and meshes that the page does not have yet.
class FrameSender {
public:
    FrameSender(raster::Props& props, Link& link) : props_(props), link_(link) {}

    /// `header` gains the batches and the lights.
    void send(const dfx_draw_list& list, Json header);

private:
    /// 0 for none.
    std::uint32_t texture_id(const raster::Texture* texture);
    std::uint32_t mesh_id(const raster::Mesh& mesh);
    [[nodiscard]] Json describe(const dfx_batch& batch, std::size_t offset);

    raster::Props& props_;
    Link& link_;
    std::map<const void*, std::uint32_t> ids_;
};

}  // namespace dfx::cli::preview
