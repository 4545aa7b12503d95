// What a client is told about a world, apart from where things are.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "common/math/quat.h"
#include "common/protocol/material.h"
#include "common/protocol/shots.h"

typedef struct {
    uint32_t body_count;  // the scene's, which have the ids from 0; props have the ids above
    bool has_ground;      // the plane y = 0
    Vec3 gravity;
    Pose start_view;
    ShotTunings tunings;
    bool fireballs_burst;
} WorldInfo;

typedef enum {
    SHAPE_BOX,
    SHAPE_SPHERE,
    SHAPE_CAPSULE,
    SHAPE_CYLINDER,
    SHAPE_HULL,  // this and the rest have data, which shape_table.h describes
    SHAPE_COMPOUND,
    SHAPE_MESH,
    SHAPE_KIND_COUNT
} ShapeKind;

/// The lab spawns the kinds below this.
enum { PROP_KIND_COUNT = SHAPE_CYLINDER };

static inline bool shape_kind_has_data(ShapeKind kind) {
    return kind >= SHAPE_HULL;
}

enum { MAX_SHARDS = 4096 };

/// How to draw a body, but for its pose and its shape's data. To a client a body's pose is that of
/// its centre of mass, about which its shape, its joints' anchors and a grab's point are given. A
/// mesh has none, and is given about its origin.
typedef struct {
    ShapeKind shape;
    Vec3 size;         // the full edge lengths of a box, or of one that holds a shape with data
    float radius;      // of a sphere, a capsule or a cylinder
    float length;      // along its local Y: between a capsule's cap centres, or a cylinder's ends
    uint32_t data_id;  // its place in the ShapeTable, if it has data
    uint32_t colour;   // 0xRRGGBB, in sRGB
    // Where this hull and those of the next ids were cut from one box, how many they are in all.
    uint16_t shard_count;
    uint8_t look;      // a MaterialKind
    bool is_seamless;  // as a shard is: its edges are not marked
    bool has_colour;   // without one, the client chooses
    bool is_static;
    bool coasts;  // keeps its speed between updates, as a kinematic body or a wheel does
} ShapeDesc;

/// Half the edges of a box that has the shape's centre and axes, and holds it. It is known before
/// any data has come.
static inline Vec3 shape_desc_half_size(const ShapeDesc *desc) {
    if (desc->shape == SHAPE_BOX || shape_kind_has_data(desc->shape))
        return vec3_scale(desc->size, 0.5f);
    float half = desc->shape == SHAPE_SPHERE ? 0 : 0.5f * desc->length;
    return vec3(desc->radius, desc->shape == SHAPE_CYLINDER ? half : half + desc->radius,
                desc->radius);
}

static inline bool shape_desc_has_same_shape(const ShapeDesc *a, const ShapeDesc *b) {
    return a->shape == b->shape && a->is_static == b->is_static && a->coasts == b->coasts
           && a->size.x == b->size.x && a->size.y == b->size.y && a->size.z == b->size.z
           && a->radius == b->radius && a->length == b->length && a->data_id == b->data_id;
}

static inline bool shape_desc_has_same_colour(const ShapeDesc *a, const ShapeDesc *b) {
    return a->has_colour == b->has_colour && a->colour == b->colour && a->look == b->look
           && a->is_seamless == b->is_seamless && a->shard_count == b->shard_count;
}

static inline bool shape_desc_is_same(const ShapeDesc *a, const ShapeDesc *b) {
    return shape_desc_has_same_shape(a, b) && shape_desc_has_same_colour(a, b);
}
