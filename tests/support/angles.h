// How far apart two orientations are, for tests that compare them.
#pragma once

#include "common/math/quat.h"

/// Of the rotation from one orientation to another, in radians; exact even when it is tiny.
static inline float angle_between(Quat a, Quat b) {
    Quat turn = quat_mul(a, quat_conjugate(b));
    return 2 * atan2f(vec3_length(vec3(turn.x, turn.y, turn.z)), fabsf(turn.w));
}
