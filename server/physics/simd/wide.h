// The wide float that every kernel is written over: LANES floats, with +, -, * and / as usual.
//
// The build compiles each kernel once per back end, naming its header in SIMD_HEADER. A back end
// has only operations that IEEE 754 defines exactly, and none that mixes lanes, so a lane's result
// does not depend on the width. Each one provides:
//
//   wide(x)                          x in every lane
//   wide_load, wide_store            LANES floats in a row, at any alignment
//   wide_min(a, b), wide_max(a, b)   a < b ? a : b, and a > b ? a : b
//   wide_abs, wide_sqrt
//   wide_less, wide_select           a Mask from a comparison, and mask ? a : b
//   mask_and, mask_or, mask_not, mask_bits
//   wide_gather, wide_scatter        four floats from each of LANES rows, transposed
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define WIDE_INLINE static inline __attribute__((always_inline))

/// One row for each lane, in an array of structs.
typedef struct {
    char *first;  // the field of interest in the array's first struct
    size_t stride;
    const uint32_t *indices;
} Rows;

#define ROWS(array, field, indices) ((Rows){(char *)&(array)->field, sizeof *(array), (indices)})

WIDE_INLINE float *row(Rows rows, int lane) {
    return (float *)(rows.first + rows.indices[lane] * rows.stride);
}

#include SIMD_HEADER

#define WIDE_PASTE(name, suffix) name##_##suffix
#define WIDE_EXPAND(name, suffix) WIDE_PASTE(name, suffix)

/// Gives a kernel's external symbol a name of its own in each back end.
#define WIDE(name) WIDE_EXPAND(name, SIMD_SUFFIX)

WIDE_INLINE bool mask_any(Mask mask) {
    return mask_bits(mask) != 0;
}

WIDE_INLINE bool mask_lane(Mask mask, size_t lane) {
    return mask_bits(mask) >> lane & 1;
}

WIDE_INLINE Mask mask_none(void) {
    return wide_less(wide(0), wide(0));
}

WIDE_INLINE Mask wide_greater(Wide a, Wide b) {
    return wide_less(b, a);
}

WIDE_INLINE Mask wide_positive(Wide a) {
    return wide_less(wide(0), a);
}

/// `value` where the mask is set, and zero elsewhere.
WIDE_INLINE Wide wide_if(Mask mask, Wide value) {
    return wide_select(mask, value, wide(0));
}

WIDE_INLINE Wide wide_clamp(Wide value, Wide low, Wide high) {
    return wide_min(wide_max(value, low), high);
}

/// -1 or 1. Both zeroes give 1: no result may depend on the sign of a zero.
WIDE_INLINE Wide wide_sign(Wide value) {
    return wide_select(wide_less(value, wide(0)), wide(-1), wide(1));
}

/// 1 / value, with a huge finite answer for zero.
WIDE_INLINE Wide wide_invert(Wide value) {
    return 1.0f / wide_select(wide_less(wide_abs(value), wide(1e-15f)), wide(1e-15f), value);
}

/// Copies up to LANES indices. Spare lanes repeat the last, so they compute and store the same.
WIDE_INLINE void fill_lanes(uint32_t lanes[LANES], const uint32_t *indices, size_t count) {
    uint32_t last = indices[0];
    for (size_t i = 0; i < LANES; i++) lanes[i] = last = i < count ? indices[i] : last;
}
