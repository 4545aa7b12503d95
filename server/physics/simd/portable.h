// Plain C, one lane wide. See wide.h.
#pragma once

#include <math.h>

#define LANES 1

typedef float Wide;
typedef bool Mask;

typedef struct {
    Wide x, y, z, w;
} Wide4;

WIDE_INLINE Wide wide(float value) {
    return value;
}
WIDE_INLINE Wide wide_load(const float *values) {
    return *values;
}
WIDE_INLINE void wide_store(float *values, Wide a) {
    *values = a;
}
WIDE_INLINE Wide wide_min(Wide a, Wide b) {
    return a < b ? a : b;
}
WIDE_INLINE Wide wide_max(Wide a, Wide b) {
    return a > b ? a : b;
}
WIDE_INLINE Wide wide_abs(Wide a) {
    return fabsf(a);
}
WIDE_INLINE Wide wide_sqrt(Wide a) {
    return sqrtf(a);
}
WIDE_INLINE Mask wide_less(Wide a, Wide b) {
    return a < b;
}
WIDE_INLINE Wide wide_select(Mask mask, Wide a, Wide b) {
    return mask ? a : b;
}
WIDE_INLINE Mask mask_and(Mask a, Mask b) {
    return a && b;
}
WIDE_INLINE Mask mask_or(Mask a, Mask b) {
    return a || b;
}
WIDE_INLINE Mask mask_not(Mask a) {
    return !a;
}
WIDE_INLINE uint32_t mask_bits(Mask mask) {
    return mask;
}

WIDE_INLINE Wide4 wide_gather(Rows rows) {
    const float *values = row(rows, 0);
    return (Wide4){values[0], values[1], values[2], values[3]};
}

WIDE_INLINE void wide_scatter(Rows rows, Wide4 v) {
    float *values = row(rows, 0);
    values[0] = v.x;
    values[1] = v.y;
    values[2] = v.z;
    values[3] = v.w;
}
