// SSE2, four lanes wide. See wide.h.
#pragma once

#include <emmintrin.h>

#define LANES 4

typedef float Wide __attribute__((vector_size(16)));
typedef __m128 Mask;

typedef struct {
    Wide x, y, z, w;
} Wide4;

WIDE_INLINE Wide wide(float value) {
    return _mm_set1_ps(value);
}
WIDE_INLINE Wide wide_load(const float *values) {
    return _mm_loadu_ps(values);
}
WIDE_INLINE void wide_store(float *values, Wide a) {
    _mm_storeu_ps(values, a);
}
WIDE_INLINE Wide wide_min(Wide a, Wide b) {
    return _mm_min_ps(a, b);
}
WIDE_INLINE Wide wide_max(Wide a, Wide b) {
    return _mm_max_ps(a, b);
}
WIDE_INLINE Wide wide_sqrt(Wide a) {
    return _mm_sqrt_ps(a);
}
WIDE_INLINE Wide wide_abs(Wide a) {
    return _mm_andnot_ps(wide(-0.0f), a);
}
WIDE_INLINE Mask wide_less(Wide a, Wide b) {
    return _mm_cmplt_ps(a, b);
}
WIDE_INLINE Wide wide_select(Mask mask, Wide a, Wide b) {
    return _mm_or_ps(_mm_and_ps(mask, a), _mm_andnot_ps(mask, b));
}
WIDE_INLINE Mask mask_and(Mask a, Mask b) {
    return _mm_and_ps(a, b);
}
WIDE_INLINE Mask mask_or(Mask a, Mask b) {
    return _mm_or_ps(a, b);
}
WIDE_INLINE Mask mask_not(Mask a) {
    return _mm_xor_ps(a, _mm_castsi128_ps(_mm_set1_epi32(-1)));
}
WIDE_INLINE uint32_t mask_bits(Mask mask) {
    return (uint32_t)_mm_movemask_ps(mask);
}

WIDE_INLINE Wide4 wide_gather(Rows rows) {
    Wide4 v = {wide_load(row(rows, 0)), wide_load(row(rows, 1)), wide_load(row(rows, 2)),
               wide_load(row(rows, 3))};
    _MM_TRANSPOSE4_PS(v.x, v.y, v.z, v.w);
    return v;
}

WIDE_INLINE void wide_scatter(Rows rows, Wide4 v) {
    _MM_TRANSPOSE4_PS(v.x, v.y, v.z, v.w);
    wide_store(row(rows, 0), v.x);
    wide_store(row(rows, 1), v.y);
    wide_store(row(rows, 2), v.z);
    wide_store(row(rows, 3), v.w);
}
