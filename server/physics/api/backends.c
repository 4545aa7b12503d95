#include "server/physics/api/backends.h"

extern const Kernels kernels_portable, kernels_sse2, kernels_avx2, kernels_avx512, kernels_neon;

const Kernels *kernels_for(tp_simd simd) {
    switch (simd) {
    case TP_SIMD_PORTABLE: return &kernels_portable;
#if defined(__x86_64__)
    case TP_SIMD_SSE2: return &kernels_sse2;
    case TP_SIMD_AVX2: return __builtin_cpu_supports("avx2") ? &kernels_avx2 : NULL;
    case TP_SIMD_AVX512: return __builtin_cpu_supports("avx512f") ? &kernels_avx512 : NULL;
#elif defined(__aarch64__)
    case TP_SIMD_NEON: return &kernels_neon;
#endif
    default: return NULL;
    }
}

tp_simd widest_simd(void) {
    tp_simd simd = TP_SIMD_COUNT - 1;
    while (!kernels_for(simd)) simd--;
    return simd;
}

bool tp_simd_is_available(tp_simd simd) {
    return simd == TP_SIMD_AUTO || kernels_for(simd);
}

const char *tp_simd_name(tp_simd simd) {
    static const char *const names[TP_SIMD_COUNT] = {"auto", "portable", "sse2",
                                                     "avx2", "avx512",   "neon"};
    return (unsigned)simd < TP_SIMD_COUNT ? names[simd] : "unknown";
}
