#include "server/scene/rock.h"

#include "server/scene/convert.h"

enum { ROCK_POINTS = 16 };

#define GOLDEN_ANGLE 2.39996323f  // rad
#define JITTER 0.35f              // how far a point strays, on a ball of radius 1

/// Points that are spread evenly and then disturbed give no slivers, as wholly random ones would.
tp_problem rock_create(Random *random, Vec3 size, tp_shape *hull) {
    Vec3 axis = random_direction(random), points[ROCK_POINTS];
    Quat turn = quat_from_axis_angle(axis, random_between(random, -PI, PI));
    Vec3 low = vec3(INFINITY, INFINITY, INFINITY), high = vec3_negate(low);
    for (int i = 0; i < ROCK_POINTS; i++) {
        float y = 1 - (float)(2 * i + 1) / ROCK_POINTS, ring = sqrtf(1 - y * y);
        SinCos bearing = float_sin_cos(GOLDEN_ANGLE * (float)i);
        Vec3 even = vec3(ring * bearing.cos, y, ring * bearing.sin);
        Vec3 way = vec3_normalise_or(vec3_add_scaled(even, random_direction(random), JITTER), even);
        points[i] = quat_rotate(turn, vec3_scale(way, random_between(random, 0.85f, 1)));
        low = vec3_min(low, points[i]);
        high = vec3_max(high, points[i]);
    }
    Vec3 extent = vec3_sub(high, low), middle = vec3_lerp(low, high, 0.5f);
    Vec3 scale = vec3(size.x / extent.x, size.y / extent.y, size.z / extent.z);
    tp_vec3 fitted[ROCK_POINTS];
    for (int i = 0; i < ROCK_POINTS; i++)
        fitted[i] = vec3_to_physics(vec3_mul(vec3_sub(points[i], middle), scale));
    return tp_hull_create(fitted, ROCK_POINTS, hull);
}
