#pragma once

#include <array>
#include <cmath>
#include <cstdio>
#include <span>

#include "dfx.h"

namespace dfx::api {

/// Ends a call. It takes no memory from the heap, so it can also say that there is none.
struct Failure {
    template <class... Arguments>
    Failure(dfx_status its_status, const char* format, Arguments... arguments) : status(its_status) {
        std::snprintf(message.data(), message.size(), format, arguments...);
    }

    Failure(dfx_status its_status, const char* text) : Failure(its_status, "%s", text) {}

    dfx_status status;
    std::array<char, 512> message{};
};

template <class T>
T* required(T* pointer, const char* name) {
    if (pointer == nullptr) throw Failure(DFX_INVALID_ARGUMENT, "'%s' is null", name);
    return pointer;
}

/// An array that may be null only if it is empty.
template <class T>
std::span<T> required(T* pointer, std::size_t count, const char* name) {
    return {count == 0 ? pointer : required(pointer, name), count};
}

inline void require_finite(std::span<const float> numbers, const char* name) {
    for (const float number : numbers) {
        if (!std::isfinite(number)) throw Failure(DFX_INVALID_ARGUMENT, "'%s' is not finite", name);
    }
}

}  // namespace dfx::api
