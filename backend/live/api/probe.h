#pragma once

#include "backend/live/api/session.h"

namespace dfx::live {

/// The value of an expression for each living particle of an emitter.
struct Probed {
    std::uint32_t width = 0;
    std::vector<double> values;  ///< `width` for each particle
};

/// Evaluates any value of the language against a running instance, without disturbing it: a copy of the effect that
/// also computes the value is given a snapshot of the instance, in a world of its own. Throws BuildFailed.
[[nodiscard]] Probed probe(Session& session, dfx_effect_id effect, dfx_instance_id instance, std::string_view emitter,
                           std::string_view expression);

}  // namespace dfx::live
