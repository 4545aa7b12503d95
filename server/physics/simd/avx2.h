// AVX2, eight lanes wide. See wide.h.
#pragma once

#include <immintrin.h>

#define LANES 8

typedef float Wide __attribute__((vector_size(32)));
typedef __m256 Mask;

typedef struct {
    Wide x, y, z, w;
} Wide4;

WIDE_INLINE Wide wide(float value) {
    return _mm256_set1_ps(value);
}
WIDE_INLINE Wide wide_load(const float *values) {
    return _mm256_loadu_ps(values);
}
WIDE_INLINE void wide_store(float *values, Wide a) {
    _mm256_storeu_ps(values, a);
}
WIDE_INLINE Wide wide_min(Wide a, Wide b) {
    return _mm256_min_ps(a, b);
}
WIDE_INLINE Wide wide_max(Wide a, Wide b) {
    return _mm256_max_ps(a, b);
}
WIDE_INLINE Wide wide_sqrt(Wide a) {
    return _mm256_sqrt_ps(a);
}
WIDE_INLINE Wide wide_abs(Wide a) {
    return _mm256_andnot_ps(wide(-0.0f), a);
}
WIDE_INLINE Mask wide_less(Wide a, Wide b) {
    return _mm256_cmp_ps(a, b, _CMP_LT_OQ);
}
WIDE_INLINE Wide wide_select(Mask mask, Wide a, Wide b) {
    return _mm256_blendv_ps(b, a, mask);
}
WIDE_INLINE Mask mask_and(Mask a, Mask b) {
    return _mm256_and_ps(a, b);
}
WIDE_INLINE Mask mask_or(Mask a, Mask b) {
    return _mm256_or_ps(a, b);
}
WIDE_INLINE Mask mask_not(Mask a) {
    return _mm256_xor_ps(a, _mm256_castsi256_ps(_mm256_set1_epi32(-1)));
}
WIDE_INLINE uint32_t mask_bits(Mask mask) {
    return (uint32_t)_mm256_movemask_ps(mask);
}

/// Transposes each group of four lanes.
WIDE_INLINE Wide4 transpose(Wide4 v) {
    Wide xy_low = _mm256_unpacklo_ps(v.x, v.y), xy_high = _mm256_unpackhi_ps(v.x, v.y);
    Wide zw_low = _mm256_unpacklo_ps(v.z, v.w), zw_high = _mm256_unpackhi_ps(v.z, v.w);
    return (Wide4){_mm256_shuffle_ps(xy_low, zw_low, 0x44), _mm256_shuffle_ps(xy_low, zw_low, 0xee),
                   _mm256_shuffle_ps(xy_high, zw_high, 0x44),
                   _mm256_shuffle_ps(xy_high, zw_high, 0xee)};
}

WIDE_INLINE Wide load_rows(Rows rows, int lane) {
    return _mm256_loadu2_m128(row(rows, lane + 4), row(rows, lane));
}

WIDE_INLINE void store_rows(Rows rows, int lane, Wide v) {
    _mm256_storeu2_m128(row(rows, lane + 4), row(rows, lane), v);
}

WIDE_INLINE Wide4 wide_gather(Rows rows) {
    return transpose(
        (Wide4){load_rows(rows, 0), load_rows(rows, 1), load_rows(rows, 2), load_rows(rows, 3)});
}

WIDE_INLINE void wide_scatter(Rows rows, Wide4 v) {
    v = transpose(v);
    store_rows(rows, 0, v.x);
    store_rows(rows, 1, v.y);
    store_rows(rows, 2, v.z);
    store_rows(rows, 3, v.w);
}
