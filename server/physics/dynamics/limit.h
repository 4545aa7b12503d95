// Holding a vector to a length.
#pragma once

#include <topple/physics.h>

#include "common/math/vec3.h"

/// Works in doubles, since the square of a finite float may not be finite.
static inline Vec3 vec3_limit(Vec3 v, float limit) {
    double x = (double)v.x, y = (double)v.y, z = (double)v.z, length = sqrt(x * x + y * y + z * z);
    return length > (double)limit ? vec3_scale(v, (float)((double)limit / length)) : v;
}

/// Scales first, so that no length overflows or vanishes. Gives zero if there is no direction.
static inline Vec3 vec3_direction(Vec3 v) {
    float largest = float_max(float_max(fabsf(v.x), fabsf(v.y)), fabsf(v.z));
    if (!vec3_is_finite(v) || largest == 0) return vec3(0, 0, 0);
    return vec3_normalise_or(vec3(v.x / largest, v.y / largest, v.z / largest), vec3(0, 0, 0));
}

/// Past the limit of speed or of spin, by more than rounding.
static inline bool is_too_fast(Vec3 velocity, Vec3 spin) {
    return vec3_dot(velocity, velocity) > 1.0001f * TP_MAX_SPEED * TP_MAX_SPEED
           || vec3_dot(spin, spin) > 1.0001f * TP_MAX_SPIN * TP_MAX_SPIN;
}
