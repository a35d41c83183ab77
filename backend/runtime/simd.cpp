#include "backend/runtime/simd.h"

namespace dfx::runtime {

// Highway's own detection lives in libhwy, which spends 3 ms on a timer whenever it is loaded.
Simd best_simd() {
#ifdef __x86_64__
    if (!__builtin_cpu_supports("sse4.2") || !__builtin_cpu_supports("pclmul") || !__builtin_cpu_supports("aes")) {
        return Simd::Baseline;
    }
    if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("bmi") || !__builtin_cpu_supports("bmi2") ||
        !__builtin_cpu_supports("fma")) {
        return Simd::Sse4;
    }
    const bool has_avx512 = __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512vl") &&
                            __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512bw");
    return has_avx512 ? Simd::Avx512 : Simd::Avx2;
#else
    return Simd::Baseline;
#endif
}

std::vector<Simd> supported_simd() {
    std::vector<Simd> supported;
    for (const Simd simd : {Simd::Baseline, Simd::Sse4, Simd::Avx2, Simd::Avx512}) {
        if (simd <= best_simd()) supported.push_back(simd);
    }
    return supported;
}

}  // namespace dfx::runtime
