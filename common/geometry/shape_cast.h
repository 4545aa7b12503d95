// Casts a ball at any shape that a client is told of.
#pragma once

#include "common/geometry/tree.h"
#include "common/protocol/shape_table.h"

/// Of one hull, compound or mesh.
typedef struct {
    uint64_t serial;
    Tree of_pieces;
    ARRAY(Tree) in_pieces;  // of each one's triangles or parts
} ShapeTree;

/// Goes with a ShapeTable. A tree is built when a cast first needs it. All zeroes is none yet.
typedef struct {
    uint64_t revision;        // of the table
    ARRAY(ShapeTree) shapes;  // by id
} ShapeTrees;

void shape_trees_free(ShapeTrees *trees);

/// The most pieces, parts and triangles that one caster tries. After that it meets no more of them,
/// so a heap of a million triangles in one place cannot stop the frames.
enum { MAX_CASTER_WORK = 200000 };

/// For the casts of one query. Both pointers may be NULL, where no shape has data.
typedef struct {
    const ShapeTable *table;
    ShapeTrees *trees;
    uint32_t work;  // so far
} Caster;

/// The cast and the hit are in the same axes as `pose`. A mesh has no inside, and data that has not
/// come is not met.
bool cast_at_shape(Caster *caster, const Cast *cast, Pose pose, const ShapeDesc *desc,
                   CastHit *hit);

/// A box, a sphere or a capsule is a box of these half extents, grown by that radius. For another
/// shape, they give a box that holds it.
static inline Vec3 shape_desc_core(const ShapeDesc *desc) {
    if (desc->shape == SHAPE_SPHERE) return vec3(0, 0, 0);
    if (desc->shape == SHAPE_CAPSULE) return vec3(0, 0.5f * desc->length, 0);
    return shape_desc_half_size(desc);
}

static inline float shape_desc_rounding(const ShapeDesc *desc) {
    return desc->shape == SHAPE_SPHERE || desc->shape == SHAPE_CAPSULE ? desc->radius : 0;
}

/// The radius of a ball about its centre that holds it.
static inline float shape_desc_reach(const ShapeDesc *desc) {
    return vec3_length(shape_desc_core(desc)) + shape_desc_rounding(desc);
}
