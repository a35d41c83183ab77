#pragma once

#include <cstdint>
#include <map>
#include <random>
#include <string>
#include <string_view>
#include <vector>

namespace dfx::bench {

/// Each rule's alternatives, which are equally likely. Within one:
///
///     <rule>       an alternative of that rule
///     <rule 40%>   the same, or else nothing
///     <rule 2 9>   the same, with numbers drawn from 2 to 9 until an inner rule says otherwise
///     <real>, <int>  a number from the current range
using Grammar = std::map<std::string_view, std::vector<std::string_view>>;

/// Draws texts from a grammar, which must outlive it.
class TextGenerator {
public:
    TextGenerator(const Grammar& grammar, std::uint32_t seed) : grammar_(grammar), random_(seed) {}

    /// Expands `pattern`, and indents the result by its brackets, starting at `depth`.
    [[nodiscard]] std::string generate(std::string_view pattern, int depth = 0);

private:
    struct Range {
        double low = 0, high = 1;
    };

    void expand(std::string_view pattern, Range range, std::string& out);
    void expand_reference(std::string_view reference, Range range, std::string& out);
    double draw(Range range);

    const Grammar& grammar_;
    std::mt19937 random_;
};

}  // namespace dfx::bench
