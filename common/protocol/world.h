// What a client is told about a world, apart from where things are.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "common/math/quat.h"

typedef struct {
    uint32_t body_count;  // bodies have the ids 0 to body_count - 1
    bool has_ground;      // the plane y = 0
    Vec3 gravity;
    Pose start_view;
} WorldInfo;

typedef enum { SHAPE_BOX, SHAPE_SPHERE, SHAPE_CAPSULE, SHAPE_KIND_COUNT } ShapeKind;

/// All that is needed to draw a body, but for its pose.
typedef struct {
    ShapeKind shape;
    Vec3 size;       // a box's full edge lengths
    float radius;    // of a sphere or a capsule
    float length;    // between a capsule's cap centres, along its local Y
    uint32_t color;  // 0xRRGGBB, in sRGB
    bool has_color;  // without one, the client chooses
    bool is_static;
} Look;
