#pragma once

#include <string>

namespace dfx::cli {

struct NewOptions {
    std::string name;
    std::string from = "campfire";
};

/// `dfx new`: writes a starter effect with the files that it uses, and returns the exit code. It overwrites nothing.
[[nodiscard]] int run_new(const NewOptions& options);

}  // namespace dfx::cli
