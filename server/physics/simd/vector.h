// Vectors and quaternions, one in each lane.
#pragma once

#include "server/physics/simd/wide.h"

/// Loops over a few lanes' worth of values are unrolled, so that the values stay in registers.
#define UNROLLED _Pragma("GCC unroll 12")

typedef struct {
    Wide x, y, z;
} Wide3;

typedef Wide4 WideQuat;

WIDE_INLINE Wide3 wide3(float x, float y, float z) {
    return (Wide3){wide(x), wide(y), wide(z)};
}
WIDE_INLINE Wide3 xyz(Wide4 v) {
    return (Wide3){v.x, v.y, v.z};
}
WIDE_INLINE Wide4 xyzw(Wide3 v, Wide w) {
    return (Wide4){v.x, v.y, v.z, w};
}
WIDE_INLINE Wide component(Wide3 v, int axis) {
    if (axis == 0) return v.x;
    return axis == 1 ? v.y : v.z;
}
WIDE_INLINE Wide3 add(Wide3 a, Wide3 b) {
    return (Wide3){a.x + b.x, a.y + b.y, a.z + b.z};
}
WIDE_INLINE Wide3 sub(Wide3 a, Wide3 b) {
    return (Wide3){a.x - b.x, a.y - b.y, a.z - b.z};
}
WIDE_INLINE Wide3 negate(Wide3 v) {
    return (Wide3){-v.x, -v.y, -v.z};
}
WIDE_INLINE Wide3 scale(Wide3 v, Wide factor) {
    return (Wide3){v.x * factor, v.y * factor, v.z * factor};
}

/// a + b * factor
WIDE_INLINE Wide3 add_scaled(Wide3 a, Wide3 b, Wide factor) {
    return add(a, scale(b, factor));
}

/// Component by component, as are the next five.
WIDE_INLINE Wide3 mul(Wide3 a, Wide3 b) {
    return (Wide3){a.x * b.x, a.y * b.y, a.z * b.z};
}
WIDE_INLINE Wide3 abs3(Wide3 v) {
    return (Wide3){wide_abs(v.x), wide_abs(v.y), wide_abs(v.z)};
}
WIDE_INLINE Wide3 min3(Wide3 a, Wide3 b) {
    return (Wide3){wide_min(a.x, b.x), wide_min(a.y, b.y), wide_min(a.z, b.z)};
}
WIDE_INLINE Wide3 max3(Wide3 a, Wide3 b) {
    return (Wide3){wide_max(a.x, b.x), wide_max(a.y, b.y), wide_max(a.z, b.z)};
}
WIDE_INLINE Wide3 divide3(Wide3 a, Wide3 b) {
    return (Wide3){a.x / b.x, a.y / b.y, a.z / b.z};
}

WIDE_INLINE Wide3 invert3(Wide3 v) {
    return (Wide3){wide_invert(v.x), wide_invert(v.y), wide_invert(v.z)};
}
WIDE_INLINE Wide dot(Wide3 a, Wide3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}
WIDE_INLINE Wide3 cross(Wide3 a, Wide3 b) {
    return (Wide3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}
WIDE_INLINE Wide length(Wide3 v) {
    return wide_sqrt(dot(v, v));
}
WIDE_INLINE Wide3 select3(Mask mask, Wide3 a, Wide3 b) {
    return (Wide3){wide_select(mask, a.x, b.x), wide_select(mask, a.y, b.y),
                   wide_select(mask, a.z, b.z)};
}
WIDE_INLINE Wide4 select4(Mask mask, Wide4 a, Wide4 b) {
    return xyzw(select3(mask, xyz(a), xyz(b)), wide_select(mask, a.w, b.w));
}

/// `v`, shortened where it is longer than `limit`.
WIDE_INLINE Wide3 limit_length(Wide3 v, float limit) {
    return scale(v, limit / wide_max(length(v), wide(limit)));
}

/// Zeroes what is too small to matter: it would decay into denormals, which are slow. This also
/// leaves only one kind of zero.
WIDE_INLINE Wide flush(Wide value) {
    return wide_if(wide_greater(wide_abs(value), wide(1e-15f)), value);
}

WIDE_INLINE Wide3 flush3(Wide3 v) {
    return (Wide3){flush(v.x), flush(v.y), flush(v.z)};
}

/// The rotation `b`, followed by `a`.
WIDE_INLINE WideQuat compose(WideQuat a, WideQuat b) {
    Wide3 axis = add(add(scale(xyz(b), a.w), scale(xyz(a), b.w)), cross(xyz(a), xyz(b)));
    return xyzw(axis, a.w * b.w - dot(xyz(a), xyz(b)));
}

WIDE_INLINE WideQuat normalise_quat(WideQuat q) {
    Wide factor = 1.0f / wide_sqrt(dot(xyz(q), xyz(q)) + q.w * q.w);
    return xyzw(scale(xyz(q), factor), q.w * factor);
}

/// For a quaternion that is of unit length but for rounding. normalise_quat leaves those a little
/// long on average, which over an hour would add to every spin.
WIDE_INLINE WideQuat renormalise_quat(WideQuat q) {
    Wide excess = 0.5f * ((dot(xyz(q), xyz(q)) + q.w * q.w) - 1.0f);
    return xyzw(add_scaled(xyz(q), xyz(q), -excess), q.w - q.w * excess);
}

WIDE_INLINE Wide3 rotate(WideQuat q, Wide3 v) {
    Wide3 twice = scale(cross(xyz(q), v), wide(2));
    return add(add_scaled(v, twice, q.w), cross(xyz(q), twice));
}

WIDE_INLINE Wide3 unrotate(WideQuat q, Wide3 v) {
    return rotate(xyzw(xyz(q), -q.w), v);
}

/// Three orthogonal unit vectors: the columns of a rotation matrix.
typedef struct {
    Wide3 axis[3];
} Frame;

WIDE_INLINE Frame frame_from_quat(WideQuat q) {
    Wide x2 = q.x + q.x, y2 = q.y + q.y, z2 = q.z + q.z;
    Wide xx = q.x * x2, yy = q.y * y2, zz = q.z * z2;
    Wide xy = q.x * y2, xz = q.x * z2, yz = q.y * z2;
    Wide wx = q.w * x2, wy = q.w * y2, wz = q.w * z2;
    return (Frame){{{1.0f - (yy + zz), xy + wz, xz - wy},
                    {xy - wz, 1.0f - (xx + zz), yz + wx},
                    {xz + wy, yz - wx, 1.0f - (xx + yy)}}};
}

/// A right-handed frame whose last axis is `n`, by the method of Duff and others (2017).
/// contact_frame in contact.h is its scalar twin.
WIDE_INLINE Frame frame_from_normal(Wide3 n) {
    Wide sign = wide_sign(n.y), a = -1.0f / (sign + n.y), b = n.z * n.x * a;
    return (Frame){
        {{sign * b, -sign * n.z, 1.0f + sign * n.z * n.z * a}, {sign + n.x * n.x * a, -n.x, b}, n}};
}

WIDE_INLINE Wide3 to_local(const Frame *frame, Wide3 v) {
    return (Wide3){dot(frame->axis[0], v), dot(frame->axis[1], v), dot(frame->axis[2], v)};
}

WIDE_INLINE Wide3 to_world(const Frame *frame, Wide3 v) {
    return add_scaled(add_scaled(scale(frame->axis[0], v.x), frame->axis[1], v.y), frame->axis[2],
                      v.z);
}
