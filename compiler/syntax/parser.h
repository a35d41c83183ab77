#pragma once

#include <functional>

#include "compiler/syntax/tree.h"

namespace dfx::syntax {

/// In the order of DocumentKind.
inline constexpr std::array<std::string_view, 5> document_keywords{"System", "Emitter", "Module", "DynamicInput",
                                                                   "Library"};
inline constexpr std::array header_arguments{"Name", "Root", "Parent"};
inline constexpr std::array system_sections{"Settings", "Properties", "SystemSpawn", "SystemUpdate", "Emitter"};
inline constexpr std::array emitter_sections{"Settings",      "Defaults",       "EmitterSpawn", "EmitterUpdate",
                                             "ParticleSpawn", "ParticleUpdate", "OnEvent",      "Stage"};
inline constexpr std::array module_sections{"Settings", "Enum", "Inputs", "Body"};

enum class Depth : std::uint8_t {
    /// Only finds where each emitter of a system starts and ends, for `parse_emitter` to read those that changed.
    Skim,
    /// Reads the emitters too, to report every syntax error in order. Their trees are not kept.
    Full,
};

/// The tree is complete only if no error was reported.
[[nodiscard]] Document parse(const SourceFile& file, Depth depth, Diagnostics& diagnostics);

/// Whether an emitter, given by its `EmitterBlock::text`, can be passed over unread.
using IsSound = std::function<bool(const Span& block)>;
[[nodiscard]] Document parse(const SourceFile& file, const IsSound& is_sound, Diagnostics& diagnostics);

/// Reads no further than the header, and reports nothing.
[[nodiscard]] std::optional<Header> parse_header(const SourceFile& file, TextPool& pool);

[[nodiscard]] Body parse_emitter(const EmitterBlock& block, TextPool& pool, Diagnostics& diagnostics);

}  // namespace dfx::syntax
