// The points that the general routines find. A world's contacts have them only in one plane.
#pragma once

#include <topple/physics.h>

#include "common/math/vec3.h"

typedef struct {
    Vec3 on_b, normal;
    float gap;
} TouchPoint;

/// Writes up to `capacity` of the two bodies' points, and returns how many. Only `a` may be a mesh,
/// or null for the ground.
int touch_points(const tp_world *world, tp_body a, tp_body b, TouchPoint *points, int capacity);
