// NEON on arm64, four lanes wide. See wide.h.
#pragma once

#include <arm_neon.h>

#define LANES 4

typedef float32x4_t Wide;
typedef uint32x4_t Mask;

typedef struct {
    Wide x, y, z, w;
} Wide4;

WIDE_INLINE Wide wide(float value) {
    return vdupq_n_f32(value);
}
WIDE_INLINE Wide wide_load(const float *values) {
    return vld1q_f32(values);
}
WIDE_INLINE void wide_store(float *values, Wide a) {
    vst1q_f32(values, a);
}

// Not vminq and vmaxq, which order the two zeroes differently from x86.
WIDE_INLINE Wide wide_min(Wide a, Wide b) {
    return vbslq_f32(vcltq_f32(a, b), a, b);
}
WIDE_INLINE Wide wide_max(Wide a, Wide b) {
    return vbslq_f32(vcgtq_f32(a, b), a, b);
}
WIDE_INLINE Wide wide_abs(Wide a) {
    return vabsq_f32(a);
}
WIDE_INLINE Wide wide_sqrt(Wide a) {
    return vsqrtq_f32(a);
}
WIDE_INLINE Mask wide_less(Wide a, Wide b) {
    return vcltq_f32(a, b);
}
WIDE_INLINE Wide wide_select(Mask mask, Wide a, Wide b) {
    return vbslq_f32(mask, a, b);
}
WIDE_INLINE Mask mask_and(Mask a, Mask b) {
    return vandq_u32(a, b);
}
WIDE_INLINE Mask mask_or(Mask a, Mask b) {
    return vorrq_u32(a, b);
}
WIDE_INLINE Mask mask_not(Mask a) {
    return vmvnq_u32(a);
}
WIDE_INLINE uint32_t mask_bits(Mask mask) {
    return vaddvq_u32(vandq_u32(mask, (Mask){1, 2, 4, 8}));
}

WIDE_INLINE Wide4 transpose(Wide4 v) {
    Wide xz_low = vzip1q_f32(v.x, v.z), xz_high = vzip2q_f32(v.x, v.z);
    Wide yw_low = vzip1q_f32(v.y, v.w), yw_high = vzip2q_f32(v.y, v.w);
    return (Wide4){vzip1q_f32(xz_low, yw_low), vzip2q_f32(xz_low, yw_low),
                   vzip1q_f32(xz_high, yw_high), vzip2q_f32(xz_high, yw_high)};
}

WIDE_INLINE Wide4 wide_gather(Rows rows) {
    return transpose((Wide4){wide_load(row(rows, 0)), wide_load(row(rows, 1)),
                             wide_load(row(rows, 2)), wide_load(row(rows, 3))});
}

WIDE_INLINE void wide_scatter(Rows rows, Wide4 v) {
    v = transpose(v);
    wide_store(row(rows, 0), v.x);
    wide_store(row(rows, 1), v.y);
    wide_store(row(rows, 2), v.z);
    wide_store(row(rows, 3), v.w);
}
