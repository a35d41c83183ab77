#pragma once

#include <optional>
#include <string>
#include <vector>

#include "backend/build/builder.h"

namespace dfx::equivalence {

/// The contents of a system's two outputs, where they exist.
struct OutputFiles {
    std::optional<std::string> asset, digest;

    bool operator==(const OutputFiles&) const = default;
};

/// What one build of one system left behind.
struct Evidence {
    Report report;
    std::string diagnostics;  ///< as a terminal shows them
    OutputFiles files;
    std::string state;       ///< after a short simulation
    std::string decompiled;  ///< on the last step of a history

    [[nodiscard]] bool failed() const { return report.mode == Report::Mode::Failed; }
};

/// Plays the asset for about a second, with few particles, and describes where that leaves it. Throws InvalidAsset.
[[nodiscard]] std::string simulate(std::string_view asset);

/// These two say so if the bytes are not what they should be.
[[nodiscard]] std::string facts_text(const std::optional<std::string>& asset);
[[nodiscard]] std::string digest_text(const std::optional<std::string>& digest);

/// A paragraph for each way in which the two disagree, with the lines that only one side has. The files of a build
/// that failed are not its own, and are not compared.
[[nodiscard]] std::vector<std::string> compare(const Evidence& incremental, const Evidence& full);

}  // namespace dfx::equivalence
