// The bodies of a builder that shapes each of them, in the structure's own axes.
#pragma once

#include "server/scene/shape_library.h"

typedef struct {
    tp_shape shape;
    Pose pose;
} Stone;

typedef ARRAY(Stone) Stones;

/// The library owns the hull. With a problem, it adds nothing.
static inline tp_problem stones_add_hull(Stones *stones, const tp_vec3 *points, size_t count,
                                         Pose pose, ShapeLibrary *shapes) {
    tp_shape hull;
    tp_problem problem = tp_hull_create(points, count, &hull);
    if (!problem.field) array_push(stones, (Stone){shape_library_share(shapes, hull), pose});
    return problem;
}
