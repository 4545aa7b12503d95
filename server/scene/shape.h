// The measures of a shape of any kind, in its body's own axes, and references to its data.
#pragma once

#include <topple/physics.h>

#include "common/base/array.h"
#include "common/json/value.h"
#include "common/math/quat.h"
#include "common/protocol/material.h"

/// Stands for a colour that the scene leaves to the client. All others are 0xRRGGBB, in sRGB.
#define NO_COLOUR UINT32_MAX

/// What a scene calls each tp_shape_kind.
extern const Choices SHAPE_KINDS;

/// The edges of the least box around the shape, and the middle of that box.
Vec3 shape_extent(tp_shape shape);
Vec3 shape_middle(tp_shape shape);

/// m from the origin to the furthest point along a unit `direction`.
float shape_reach(tp_shape shape, Vec3 direction);

/// The centre of mass. Only that of a hull or a compound may be away from the origin.
Vec3 shape_centre(tp_shape shape);

/// kg/m^3: the mean density of a compound whose parts name their materials, and otherwise 0.
float shape_density(tp_shape shape);

/// A part's `user_data` has one more than its colour in these low bits, and its material above.
enum { PART_COLOUR_BITS = 25 };

/// 0xRRGGBB, or NO_COLOUR for a part that has the body's.
static inline uint32_t part_colour(const tp_part *part) {
    return part->user_data % (1U << PART_COLOUR_BITS) - 1;
}

/// MATERIAL_NONE for a part that looks like the body.
static inline MaterialKind part_material(const tp_part *part) {
    return (MaterialKind)(part->user_data >> PART_COLOUR_BITS);
}

static inline void part_set_colour(tp_part *part, uint32_t colour) {
    part->user_data = (uint32_t)part_material(part) << PART_COLOUR_BITS | (colour + 1);
}

static inline void part_set_material(tp_part *part, MaterialKind material) {
    part->user_data = (uint32_t)material << PART_COLOUR_BITS | (part_colour(part) + 1);
}

/// Holds a reference to each.
typedef ARRAY(tp_shape) Geometries;

/// Adds a reference, unless the shape has no geometry or that is the last one added.
void geometries_keep(Geometries *geometries, tp_shape shape);

/// Reuses the memory of `to`, which is another.
void geometries_copy(Geometries *to, const Geometries *from);

void geometries_free(Geometries *geometries);
