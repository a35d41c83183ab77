#pragma once

#include "compiler/plan/part_context.h"

/// The arguments in the headings of event handlers and stages.
namespace dfx {

[[nodiscard]] std::span<const PropertyRule> event_option_rules();
[[nodiscard]] std::span<const PropertyRule> stage_option_rules();

/// `Source` has no string if the handler can never fire.
[[nodiscard]] Properties read_event_options(const syntax::Stack& handler, PartContext& context);

/// A key given both as a literal and as a parameter has that number and that string.
[[nodiscard]] Properties read_stage_options(const syntax::Stack& stage, PartContext& context);

}  // namespace dfx
