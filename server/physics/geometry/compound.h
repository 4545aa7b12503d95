// A solid of convex parts, from which parts can be taken away.
#pragma once

#include "server/physics/geometry/bvh.h"
#include "server/physics/geometry/inertia.h"
#include "server/physics/geometry/int128.h"

typedef struct {
    Shape shape;                  // convex
    Transform pose;               // of its centre and principal axes, in the compound's own axes
    float friction, restitution;  // negative for the body's
} Part;

/// The array and the tree still hold the parts that were taken away.
typedef struct {
    const Part *parts;  // by id
    size_t part_count;
    Bvh bvh;
    const uint64_t *removed;  // a bit for each part; NULL if it has them all
} Compound;

/// A compound that has lost parts shares the arrays and the tree of the whole one, and is followed
/// in its allocation by its bits alone.
typedef struct {
    tp_geometry geometry;
    Compound compound;
    tp_geometry *whole;   // to which it holds a reference; NULL if it is that itself
    const tp_part *defs;  // as they were given
    size_t kept_count;

    // Sums in fixed point, so that taking a part away leaves no rounding, whatever the order.
    Int128 moments[MOMENT_COUNT], volume;
    Double3 origin;     // that the moments are about
    double mass_scale;  // units in a density of 1 times 1 m^3
} CompoundGeometry;

static inline const Compound *shape_compound(const Shape *shape) {
    return &((const CompoundGeometry *)shape->geometry)->compound;
}

/// False once it has been taken away. `id` is below `part_count`.
static inline bool compound_has_part(const Compound *compound, uint32_t id) {
    return !compound->removed || !(compound->removed[id / 64] >> id % 64 & 1);
}

/// Takes at least one part, and each must have been checked.
tp_geometry *compound_create(const tp_part *defs, size_t count);

/// A new compound that lacks these parts too, or NULL if it would have none. Ids are below
/// `part_count`, and may repeat. Its `half` and `outer_radius` hold it, but not tightly.
tp_geometry *compound_without(tp_geometry *geometry, const uint32_t *ids, size_t count);

/// In units that compare only between compounds that come from the same whole.
double compound_mass(const tp_geometry *geometry);
