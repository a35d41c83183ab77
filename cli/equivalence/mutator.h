#pragma once

#include <random>

#include "cli/equivalence/outline.h"
#include "compiler/plan/script.h"

namespace dfx::equivalence {

/// Random choices that are the same with every standard library, which its distributions are not. For the same reason,
/// never make two in the arguments of one call.
class Dice {
public:
    explicit Dice(std::seed_seq&& seed) : engine_(seed) {}

    [[nodiscard]] std::size_t below(std::size_t bound) { return engine_() % bound; }
    [[nodiscard]] bool one_in(std::size_t odds) { return below(odds) == 0; }
    /// The list must not be empty.
    template <class List>
    [[nodiscard]] auto pick(const List& list) {
        return *(std::begin(list) + below(std::size(list)));
    }

private:
    std::mt19937_64 engine_;
};

/// A change to the text of one file.
struct Mutation {
    std::string name;
    std::string text;  ///< the whole file after it
};

/// An edit such as an author might make, which more often than not builds. `scripts` are the modules that it may call.
/// Nothing if the file has no place for the kind of edit that was drawn.
[[nodiscard]] std::optional<Mutation> mutate(const Outline& outline, std::span<const Script* const> scripts,
                                             Dice& dice);

/// A slip of the keyboard, which seldom builds.
[[nodiscard]] std::optional<Mutation> mistype(const Outline& outline, Dice& dice);

}  // namespace dfx::equivalence
