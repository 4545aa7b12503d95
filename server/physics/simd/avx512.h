// AVX-512F, sixteen lanes wide. See wide.h.
#pragma once

#include <immintrin.h>

#define LANES 16

typedef float Wide __attribute__((vector_size(64)));
typedef uint16_t Mask;

typedef struct {
    Wide x, y, z, w;
} Wide4;

WIDE_INLINE Wide wide(float value) {
    return _mm512_set1_ps(value);
}
WIDE_INLINE Wide wide_load(const float *values) {
    return _mm512_loadu_ps(values);
}
WIDE_INLINE void wide_store(float *values, Wide a) {
    _mm512_storeu_ps(values, a);
}
WIDE_INLINE Wide wide_min(Wide a, Wide b) {
    return _mm512_min_ps(a, b);
}
WIDE_INLINE Wide wide_max(Wide a, Wide b) {
    return _mm512_max_ps(a, b);
}
WIDE_INLINE Wide wide_sqrt(Wide a) {
    return _mm512_sqrt_ps(a);
}
WIDE_INLINE Wide wide_abs(Wide a) {
    return _mm512_abs_ps(a);
}
WIDE_INLINE Mask wide_less(Wide a, Wide b) {
    return _mm512_cmp_ps_mask(a, b, _CMP_LT_OQ);
}
WIDE_INLINE Wide wide_select(Mask mask, Wide a, Wide b) {
    return _mm512_mask_blend_ps(mask, b, a);
}
WIDE_INLINE Mask mask_and(Mask a, Mask b) {
    return a & b;
}
WIDE_INLINE Mask mask_or(Mask a, Mask b) {
    return a | b;
}
WIDE_INLINE Mask mask_not(Mask a) {
    return (Mask)~a;
}
WIDE_INLINE uint32_t mask_bits(Mask mask) {
    return mask;
}

/// Transposes each group of four lanes.
WIDE_INLINE Wide4 transpose(Wide4 v) {
    Wide xy_low = _mm512_unpacklo_ps(v.x, v.y), xy_high = _mm512_unpackhi_ps(v.x, v.y);
    Wide zw_low = _mm512_unpacklo_ps(v.z, v.w), zw_high = _mm512_unpackhi_ps(v.z, v.w);
    return (Wide4){_mm512_shuffle_ps(xy_low, zw_low, 0x44), _mm512_shuffle_ps(xy_low, zw_low, 0xee),
                   _mm512_shuffle_ps(xy_high, zw_high, 0x44),
                   _mm512_shuffle_ps(xy_high, zw_high, 0xee)};
}

WIDE_INLINE Wide load_rows(Rows rows, int lane) {
    Wide v = _mm512_castps128_ps512(_mm_loadu_ps(row(rows, lane)));
    v = _mm512_insertf32x4(v, _mm_loadu_ps(row(rows, lane + 4)), 1);
    v = _mm512_insertf32x4(v, _mm_loadu_ps(row(rows, lane + 8)), 2);
    return _mm512_insertf32x4(v, _mm_loadu_ps(row(rows, lane + 12)), 3);
}

WIDE_INLINE void store_rows(Rows rows, int lane, Wide v) {
    _mm_storeu_ps(row(rows, lane), _mm512_castps512_ps128(v));
    _mm_storeu_ps(row(rows, lane + 4), _mm512_extractf32x4_ps(v, 1));
    _mm_storeu_ps(row(rows, lane + 8), _mm512_extractf32x4_ps(v, 2));
    _mm_storeu_ps(row(rows, lane + 12), _mm512_extractf32x4_ps(v, 3));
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
