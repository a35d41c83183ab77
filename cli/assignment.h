#pragma once

#include <cstdint>
#include <span>
#include <stdexcept>
#include <string_view>
#include <vector>

#include "dfx.h"

namespace dfx::cli {

/// A mistake on the command line.
class UsageError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

struct Assignment {
    std::size_t parameter;             ///< an index into those given
    std::vector<std::uint32_t> words;  ///< the bits of floats or integers; true is all ones
};

/// Reads the argument of `--set`: `User.X=V`, with V such as `3`, `true`, `1,2,3` or `(1,2,3)`. The name may be in any
/// case, and may leave out `User.`. Throws UsageError.
[[nodiscard]] Assignment parse_assignment(std::string_view text, std::span<const dfx_variable> parameters);

/// Reads a value for the variable, in the same forms. `option` is what an error calls it.
[[nodiscard]] std::vector<std::uint32_t> parse_value(std::string_view text, const dfx_variable& variable,
                                                     std::string_view option);

}  // namespace dfx::cli
