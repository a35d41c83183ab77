#pragma once

#include "compiler/plan/module.h"

/// The words about a module that the terminal and the reference pages share.
namespace dfx::cli {

[[nodiscard]] std::string_view first_sentence(std::string_view text);
/// "module" or "dynamic input".
[[nodiscard]] std::string kind_text(const Script& script);
/// Sentences on where and whether the module may be called.
[[nodiscard]] std::vector<std::string> usage_notes(const Module& module);
[[nodiscard]] std::string input_note(const Module::Input& input);

}  // namespace dfx::cli
