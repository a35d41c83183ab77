#pragma once

#include "compiler/plan/part_context.h"

namespace dfx {

/// In the order of plan::RendererKind.
inline constexpr std::array<std::string_view, 7> renderer_names{"SpriteRenderer", "MeshRenderer",  "RibbonRenderer",
                                                                "LightRenderer",  "DecalRenderer", "ComponentRenderer",
                                                                "VolumeRenderer"};

/// The properties that dfx knows of a renderer, and the slots that it can bind. Empty if there is no such type.
[[nodiscard]] std::vector<PropertyRule> renderer_rules(std::string_view type);
[[nodiscard]] std::vector<std::string_view> renderer_slots(std::string_view type);

/// Checks a renderer's properties and bindings, and keeps the attributes that it binds.
[[nodiscard]] plan::Renderer plan_renderer(const syntax::Renderer& written, PartContext& context);

}  // namespace dfx
