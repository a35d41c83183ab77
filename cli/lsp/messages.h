#pragma once

#include <nlohmann/json_fwd.hpp>

#include "cli/lsp/session.h"

/// The protocol's JSON for the requests that are about a text.
namespace dfx::lsp {

using Json = nlohmann::json;

/// What the editor has said that it understands.
struct Abilities {
    bool snippets = false, markdown = false, nested_symbols = false;
    bool edits_in_actions = false;  ///< otherwise a code action may only be a command, which dfx has none of
    /// An editor that lists its kinds must cope with any. One that does not knows only the protocol's first 18.
    bool any_completion_kind = false, any_symbol_kind = false;
};

/// Computes a result, as JSON text, from a request's parameters. Throws a Json::exception if those are malformed.
using Answer = std::string (*)(Session&, const Abilities&, const Json& parameters);
/// Null if the method is not one of ours.
[[nodiscard]] Answer find_answer(std::string_view method);
/// The server's capabilities that go with `find_answer`.
[[nodiscard]] Json answer_capabilities(const Abilities& abilities);

/// Replaces whatever is not UTF-8.
[[nodiscard]] std::string to_text(const Json& value);
[[nodiscard]] Range range_of(const Json& range);
[[nodiscard]] Json to_json(const Finding& finding);
/// The file of the parameters' `textDocument`, if it is a source on this machine.
[[nodiscard]] std::optional<Path> source_of(const Json& parameters);

}  // namespace dfx::lsp
