// What a client is told about a world, apart from where things are.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "common/math/quat.h"

typedef struct {
    uint32_t body_count;  // the scene's, which have the ids from 0; props have the ids above
    bool has_ground;      // the plane y = 0
    Vec3 gravity;
    Pose start_view;
} WorldInfo;

typedef enum { SHAPE_BOX, SHAPE_SPHERE, SHAPE_CAPSULE, SHAPE_KIND_COUNT } ShapeKind;

/// All that is needed to draw a body, but for its pose.
typedef struct {
    ShapeKind shape;
    Vec3 size;        // a box's full edge lengths
    float radius;     // of a sphere or a capsule
    float length;     // between a capsule's cap centres, along its local Y
    uint32_t colour;  // 0xRRGGBB, in sRGB
    bool has_colour;  // without one, the client chooses
    bool is_static;
    bool coasts;  // keeps its speed between updates, as a kinematic body or a wheel does
} ShapeDesc;

static inline bool shape_desc_has_same_shape(const ShapeDesc *a, const ShapeDesc *b) {
    return a->shape == b->shape && a->is_static == b->is_static && a->coasts == b->coasts
           && a->size.x == b->size.x && a->size.y == b->size.y && a->size.z == b->size.z
           && a->radius == b->radius && a->length == b->length;
}

static inline bool shape_desc_has_same_colour(const ShapeDesc *a, const ShapeDesc *b) {
    return a->has_colour == b->has_colour && a->colour == b->colour;
}

static inline bool shape_desc_is_same(const ShapeDesc *a, const ShapeDesc *b) {
    return shape_desc_has_same_shape(a, b) && shape_desc_has_same_colour(a, b);
}
