#pragma once

#include <stdexcept>
#include <string>

#include "compiler/ir/function.h"

namespace dfx {

/// Says which limit a stack has passed: 262,144 instructions once optimised, branches 1,000 deep or loops 32 deep.
class ProgramTooLarge : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// Optimises a stack and encodes it as a program chunk. The bytes depend on the function alone.
[[nodiscard]] std::string compile_program(const ir::Function& function);

}  // namespace dfx
