#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>
#include <string_view>

#include "compiler/source/diagnostics.h"

/// Where the commands' words go: results to standard output, diagnostics and logs to standard error.
namespace dfx::cli {

using Json = nlohmann::ordered_json;

[[nodiscard]] const Path& working_folder();
/// A path as the user would write it.
[[nodiscard]] std::string shown(const Path& path);

/// Writes a line to standard error.
void log(std::string_view line);
void log(const Diagnostic& diagnostic);
/// Green or red on a terminal.
void log_status(bool is_good, std::string_view line);
/// Logs an error that has no place in a source, and returns the exit code for it.
int fail(std::string_view message);

/// On a terminal, shows a line that the next thing written replaces. An empty one clears it.
void show_progress(std::string_view line);

/// Writes one line to standard output, and flushes it.
void print_json(const Json& object);
[[nodiscard]] Json to_json(const Diagnostic& diagnostic);

}  // namespace dfx::cli
