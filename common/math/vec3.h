#pragma once

#include <stdbool.h>

#include "common/math/scalar.h"

typedef struct {
    float x, y, z;
} Vec3;

static inline Vec3 vec3(float x, float y, float z) {
    return (Vec3){x, y, z};
}

static inline Vec3 vec3_add(Vec3 a, Vec3 b) {
    return vec3(a.x + b.x, a.y + b.y, a.z + b.z);
}

static inline Vec3 vec3_sub(Vec3 a, Vec3 b) {
    return vec3(a.x - b.x, a.y - b.y, a.z - b.z);
}

static inline Vec3 vec3_negate(Vec3 v) {
    return vec3(-v.x, -v.y, -v.z);
}

static inline Vec3 vec3_scale(Vec3 v, float factor) {
    return vec3(v.x * factor, v.y * factor, v.z * factor);
}

/// a + b * factor
static inline Vec3 vec3_add_scaled(Vec3 a, Vec3 b, float factor) {
    return vec3_add(a, vec3_scale(b, factor));
}

/// Component by component, as are the next three.
static inline Vec3 vec3_mul(Vec3 a, Vec3 b) {
    return vec3(a.x * b.x, a.y * b.y, a.z * b.z);
}

static inline Vec3 vec3_min(Vec3 a, Vec3 b) {
    return vec3(float_min(a.x, b.x), float_min(a.y, b.y), float_min(a.z, b.z));
}

static inline Vec3 vec3_max(Vec3 a, Vec3 b) {
    return vec3(float_max(a.x, b.x), float_max(a.y, b.y), float_max(a.z, b.z));
}

static inline Vec3 vec3_abs(Vec3 v) {
    return vec3(fabsf(v.x), fabsf(v.y), fabsf(v.z));
}

static inline float vec3_dot(Vec3 a, Vec3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline Vec3 vec3_cross(Vec3 a, Vec3 b) {
    return vec3(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
}

static inline float vec3_length(Vec3 v) {
    return sqrtf(vec3_dot(v, v));
}

static inline float vec3_distance(Vec3 a, Vec3 b) {
    return vec3_length(vec3_sub(a, b));
}

/// The unit vector along `v`, or `fallback` when `v` is too short to have a direction.
static inline Vec3 vec3_normalise_or(Vec3 v, Vec3 fallback) {
    float length = vec3_length(v);
    return length > 1e-12f ? vec3_scale(v, 1 / length) : fallback;
}

static inline Vec3 vec3_lerp(Vec3 from, Vec3 to, float fraction) {
    return vec3_add_scaled(from, vec3_sub(to, from), fraction);
}

static inline bool vec3_is_finite(Vec3 v) {
    return isfinite(v.x) && isfinite(v.y) && isfinite(v.z);
}
