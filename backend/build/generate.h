#pragma once

#include <span>
#include <string>
#include <vector>

#include "backend/build/outputs.h"
#include "compiler/plan/system_planner.h"

namespace dfx {

/// The system's own part or one emitter, as it lies in the asset and in the digest.
struct BuiltPart {
    Bytes chunk, stored;
    std::vector<Bytes> programs;  ///< one for each stack

    [[nodiscard]] digest::Part digest() const { return digest::Part(stored.view); }
};

[[nodiscard]] std::vector<BuiltPart> parts_of(const Previous& previous);
[[nodiscard]] std::vector<digest::Part> digest_parts(std::span<const BuiltPart> parts);

struct Generated {
    Diagnostics diagnostics;
    /// The system, then each emitter. After an error, they are only what a later build could reuse.
    std::vector<BuiltPart> parts;
    std::uint32_t emitters_planned = 0, programs_compiled = 0;
};

/// Plans and compiles what `known` does not already hold. A full build is this with nothing known, so both kinds of
/// build give the same bytes and diagnostics. The known parts must come from the same generator and options.
[[nodiscard]] Generated generate(SystemPlanner& planner, bool strip, std::span<const BuiltPart> known);

/// The two files, as pieces that view the parts that they were made from.
class Sealed {
public:
    Sealed(std::span<const BuiltPart> parts, const digest::Generator& generator);

    [[nodiscard]] const digest::Digest& digest() const { return digest_; }
    /// The start of the digest, which holds a checksum of all of it.
    [[nodiscard]] std::string_view digest_head() const { return digest_head_; }
    [[nodiscard]] std::vector<std::string_view> asset_pieces() const;
    [[nodiscard]] std::vector<std::string_view> digest_pieces() const;

private:
    asset::Image asset_;
    digest::Digest digest_;
    std::string digest_head_;
};

}  // namespace dfx
