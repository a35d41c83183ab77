#pragma once

#include <span>
#include <string>
#include <vector>

#include "bench/yardstick.h"

namespace dfx::bench {

/// What a shape has much of, and so which jobs it can strain.
enum Bulk : unsigned {
    Files = 1,  ///< in the project
    Text = 2,   ///< in the main system
    Systems = 4,
    Particles = 8,
    Instances = 16,
};

/// A generated project. Its main system is /Game/Main, with a parameter `Rate` and an emitter `First`.
struct Input {
    fs::path folder;
    std::vector<fs::path> sources;  ///< the main system last
    SyntheticSystem main;
    std::size_t instances = 1;
    std::vector<std::string> parameters{"User.Rate"};

    [[nodiscard]] const fs::path& source() const { return sources.back(); }
    [[nodiscard]] fs::path out() const { return folder / "dfx-out"; }
    [[nodiscard]] fs::path asset() const { return out() / "Game/Main.dfxa"; }
    void add(const fs::path& name, std::string_view text);
};

struct Shape {
    std::string_view name;  ///< of what is counted
    std::size_t count;      ///< in the small input
    unsigned bulk;
    void (*fill)(Input& input, std::size_t count);
    std::size_t most = SIZE_MAX;  ///< that `count` may be scaled to

    [[nodiscard]] Input write(const fs::path& folder, std::size_t size) const;
};

[[nodiscard]] std::span<const Shape> shapes();

}  // namespace dfx::bench
