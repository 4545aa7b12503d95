// Orientations for tests: a random one, and how far apart two are.
#pragma once

#include "common/math/quat.h"
#include "common/math/random.h"

/// Of the rotation from one orientation to another, in radians; exact even when it is tiny.
static inline float angle_between(Quat a, Quat b) {
    Quat turn = quat_mul(a, quat_conjugate(b));
    return 2 * atan2f(vec3_length(vec3(turn.x, turn.y, turn.z)), fabsf(turn.w));
}

/// Uniform over all rotations, by Shoemake's method: two circles share the unit length.
static inline Quat random_orientation(Random *random) {
    float share = random_between(random, 0, 1), a = sqrtf(share), b = sqrtf(1 - share);
    SinCos first = float_sin_cos(random_between(random, -PI, PI));
    SinCos second = float_sin_cos(random_between(random, -PI, PI));
    return quat_normalise((Quat){a * first.sin, a * first.cos, b * second.sin, b * second.cos});
}
