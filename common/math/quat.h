#pragma once

#include "common/math/vec3.h"

typedef struct {
    float x, y, z, w;
} Quat;

typedef struct {
    Vec3 position;
    Quat orientation;
} Pose;

static inline Quat quat_identity(void) {
    return (Quat){0, 0, 0, 1};
}

/// `axis` is a unit vector, and `angle` is in radians.
static inline Quat quat_from_axis_angle(Vec3 axis, float angle) {
    SinCos half = float_sin_cos(0.5f * angle);
    return (Quat){axis.x * half.sin, axis.y * half.sin, axis.z * half.sin, half.cos};
}

static inline Quat quat_conjugate(Quat q) {
    return (Quat){-q.x, -q.y, -q.z, q.w};
}

/// The rotation `b`, followed by `a`.
static inline Quat quat_mul(Quat a, Quat b) {
    return (Quat){a.w * b.x + a.x * b.w + a.y * b.z - a.z * b.y,
                  a.w * b.y - a.x * b.z + a.y * b.w + a.z * b.x,
                  a.w * b.z + a.x * b.y - a.y * b.x + a.z * b.w,
                  a.w * b.w - a.x * b.x - a.y * b.y - a.z * b.z};
}

static inline float quat_dot(Quat a, Quat b) {
    return a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w;
}

/// `q` must be finite and not zero.
static inline Quat quat_normalise(Quat q) {
    float factor = 1 / sqrtf(quat_dot(q, q));
    return (Quat){q.x * factor, q.y * factor, q.z * factor, q.w * factor};
}

/// The rotation that takes X, Y and Z to these, which are at right angles and of unit length.
static inline Quat quat_from_axes(Vec3 x, Vec3 y, Vec3 z) {
    const Quat rows[4] = {{1 + x.x - y.y - z.z, y.x + x.y, z.x + x.z, y.z - z.y},
                          {y.x + x.y, 1 - x.x + y.y - z.z, z.y + y.z, z.x - x.z},
                          {z.x + x.z, z.y + y.z, 1 - x.x - y.y + z.z, x.y - y.x},
                          {y.z - z.y, z.x - x.z, x.y - y.x, 1 + x.x + y.y + z.z}};
    Quat best = rows[0];
    for (int i = 1; i < 4; i++)
        if (quat_dot(rows[i], rows[i]) > quat_dot(best, best)) best = rows[i];
    return quat_normalise(best);
}

/// q v q*, for a unit `q`.
static inline Vec3 quat_rotate(Quat q, Vec3 v) {
    Vec3 axis = vec3(q.x, q.y, q.z), twice = vec3_scale(vec3_cross(axis, v), 2);
    return vec3_add(vec3_add_scaled(v, twice, q.w), vec3_cross(axis, twice));
}

static inline Vec3 quat_unrotate(Quat q, Vec3 v) {
    return quat_rotate(quat_conjugate(q), v);
}

/// Where `inner` is, which is given in the axes of `outer`.
static inline Pose pose_mul(Pose outer, Pose inner) {
    return (Pose){vec3_add(outer.position, quat_rotate(outer.orientation, inner.position)),
                  quat_mul(outer.orientation, inner.orientation)};
}

/// Blends along the shorter way round.
static inline Quat quat_nlerp(Quat from, Quat to, float fraction) {
    float a = 1 - fraction, b = quat_dot(from, to) < 0 ? -fraction : fraction;
    return quat_normalise((Quat){a * from.x + b * to.x, a * from.y + b * to.y,
                                 a * from.z + b * to.z, a * from.w + b * to.w});
}
