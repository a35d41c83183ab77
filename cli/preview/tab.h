#pragma once

#include <memory>

#include "cli/device.h"
#include "cli/preview/server.h"
#include "cli/preview/shelf.h"

namespace dfx::cli::preview {

/// Serves one open page, which has a world of its own.
[[nodiscard]] std::unique_ptr<Peer> open_tab(Shelf& shelf, Device& device, Link& link);

}  // namespace dfx::cli::preview
