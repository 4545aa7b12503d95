// Four floats side by side, for code that takes one contact or one shape at a time. Each
// operation rounds as the plain one does, so the bits are the same with any instructions.
#pragma once

#include <string.h>

#include "common/math/vec3.h"

typedef float Float4 __attribute__((vector_size(16)));

static inline Float4 float4(float value) {
    return (Float4){value, value, value, value};
}

/// From a row of four floats.
static inline Float4 float4_load(const void *row) {
    Float4 v;
    memcpy(&v, row, sizeof v);
    return v;
}

static inline Float4 float4_from(Vec3 v) {
    return (Float4){v.x, v.y, v.z, 0};
}

static inline Vec3 float4_xyz(Float4 v) {
    return vec3(v[0], v[1], v[2]);
}

static inline float float4_sum(Float4 v) {
    return (v[0] + v[2]) + (v[1] + v[3]);
}

static inline float float4_least(Float4 v) {
    return float_min(float_min(v[0], v[2]), float_min(v[1], v[3]));
}

/// The next three use only the first three parts of `a` and `b`.
static inline float float4_dot3(Float4 a, Float4 b) {
    Float4 product = a * b;
    return product[0] + product[1] + product[2];
}

static inline Float4 float4_cross(Float4 a, Float4 b) {
    Float4 c = a * __builtin_shufflevector(b, b, 1, 2, 0, 3)
               - b * __builtin_shufflevector(a, a, 1, 2, 0, 3);
    return __builtin_shufflevector(c, c, 1, 2, 0, 3);
}

static inline Float4 float4_combine(const Float4 columns[3], Float4 a) {
    return columns[0] * a[0] + columns[1] * a[1] + columns[2] * a[2];
}

/// Four vectors become three rows: of their x, their y and their z.
static inline void float4_transpose(const Float4 vectors[4], Float4 rows[3]) {
    Float4 xy = __builtin_shufflevector(vectors[0], vectors[1], 0, 4, 1, 5),
           other_xy = __builtin_shufflevector(vectors[2], vectors[3], 0, 4, 1, 5),
           z = __builtin_shufflevector(vectors[0], vectors[1], 2, 6, 3, 7),
           other_z = __builtin_shufflevector(vectors[2], vectors[3], 2, 6, 3, 7);
    rows[0] = __builtin_shufflevector(xy, other_xy, 0, 1, 4, 5);
    rows[1] = __builtin_shufflevector(xy, other_xy, 2, 3, 6, 7);
    rows[2] = __builtin_shufflevector(z, other_z, 0, 1, 4, 5);
}

/// A body's velocity or its move. The fourth parts are zero.
typedef struct {
    Float4 linear, angular;
} Twist;

static inline Twist twist_add_scaled(Twist a, Twist b, float factor) {
    return (Twist){a.linear + b.linear * factor, a.angular + b.angular * factor};
}
