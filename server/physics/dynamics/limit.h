// Holding a vector that a user gave to a length.
#pragma once

#include "common/math/vec3.h"

/// Works in doubles, since the square of a finite float may not be finite.
static inline Vec3 vec3_limit(Vec3 v, float limit) {
    double x = (double)v.x, y = (double)v.y, z = (double)v.z, length = sqrt(x * x + y * y + z * z);
    return length > (double)limit ? vec3_scale(v, (float)((double)limit / length)) : v;
}
