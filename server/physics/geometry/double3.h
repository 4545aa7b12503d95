// Vectors and rotations in doubles, for where floats would round too much.
#pragma once

#include "server/physics/convert.h"

typedef struct {
    double x, y, z;
} Double3;

static inline Double3 double3_from(Vec3 v) {
    return (Double3){(double)v.x, (double)v.y, (double)v.z};
}

static inline Double3 double3_from_public(tp_vec3 v) {
    return double3_from(vec3_from_public(v));
}

static inline Vec3 double3_round(Double3 v) {
    return vec3((float)v.x, (float)v.y, (float)v.z);
}

static inline Double3 double3_add(Double3 a, Double3 b) {
    return (Double3){a.x + b.x, a.y + b.y, a.z + b.z};
}

static inline Double3 double3_sub(Double3 a, Double3 b) {
    return (Double3){a.x - b.x, a.y - b.y, a.z - b.z};
}

static inline Double3 double3_scale(Double3 v, double factor) {
    return (Double3){v.x * factor, v.y * factor, v.z * factor};
}

static inline double double3_dot(Double3 a, Double3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline Double3 double3_cross(Double3 a, Double3 b) {
    return (Double3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static inline double double3_length(Double3 v) {
    return sqrt(double3_dot(v, v));
}

/// `v` must not be zero.
static inline Double3 double3_normalise(Double3 v) {
    return double3_scale(v, 1 / double3_length(v));
}

/// A pure rotation, although `q` is of unit length only to a float's precision.
static inline Double3 double3_rotate(Quat q, Double3 v) {
    Double3 axis = double3_from(vec3(q.x, q.y, q.z));
    double w = (double)q.w;
    Double3 twice = double3_scale(double3_cross(axis, v), 2 / (double3_dot(axis, axis) + w * w));
    return double3_add(double3_add(v, double3_scale(twice, w)), double3_cross(axis, twice));
}
