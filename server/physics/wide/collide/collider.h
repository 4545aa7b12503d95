// What each pair of shapes provides. All vectors are in world axes.
#pragma once

#include "server/physics/collision/contact.h"
#include "server/physics/simd/vector.h"

/// A box grown by a radius. A capsule's segment lies along the frame's second axis.
typedef struct {
    Frame frame;
    Wide3 half;
    Wide radius;
} WideShape;

typedef struct {
    WideShape a, b;
    Wide3 offset;  // from A's centre to B's
    Wide slop;     // m: an overlap this small is no collision
} ShapePair;

/// The distance is negative for shapes that overlap: then it is the shortest way out. For two boxes
/// that are apart it may be less than the truth, but it is always the gap along the normal.
typedef struct {
    Wide3 normal;  // from A to B
    Wide distance;
} Gap;

/// Points on B's surface, from B's centre, each with its own gap along the normal. The first is the
/// nearest. A point that is not in use has NO_GAP.
typedef struct {
    Wide3 point[MANIFOLD_POINTS];
    Wide gap[MANIFOLD_POINTS];
} Patch;

typedef struct {
    Gap (*gap)(const ShapePair *pair);
    /// Points with a gap of more than `reach` may be left out.
    Patch (*patch)(const ShapePair *pair, const Gap *gap, Wide reach);
} Collider;

extern const Collider WIDE(ground_box), WIDE(ground_round), WIDE(box_box), WIDE(box_sphere),
    WIDE(box_capsule), WIDE(round_sphere), WIDE(capsule_capsule);

WIDE_INLINE const Collider *collider_for(PairKind kind) {
    static const Collider *const colliders[PAIR_KIND_COUNT] = {
        [GROUND_BOX] = &WIDE(ground_box),
        [GROUND_ROUND] = &WIDE(ground_round),
        [BOX_BOX] = &WIDE(box_box),
        [BOX_SPHERE] = &WIDE(box_sphere),
        [BOX_CAPSULE] = &WIDE(box_capsule),
        [ROUND_SPHERE] = &WIDE(round_sphere),
        [CAPSULE_CAPSULE] = &WIDE(capsule_capsule),
    };
    return colliders[kind];
}

/// How far the shape reaches from its centre along a unit direction.
WIDE_INLINE Wide shape_extent(const WideShape *shape, Wide3 direction) {
    return dot(abs3(to_local(&shape->frame, direction)), shape->half) + shape->radius;
}

/// Replaces `best` with the candidate where the mask is set.
WIDE_INLINE void gap_replace(Gap *best, Mask mask, Wide3 normal, Wide distance) {
    best->normal = select3(mask, normal, best->normal);
    best->distance = wide_select(mask, distance, best->distance);
}

WIDE_INLINE Patch patch_of_one(Wide3 point, Wide gap) {
    return (Patch){{point, point, point, point}, {gap, wide(NO_GAP), wide(NO_GAP), wide(NO_GAP)}};
}

/// The patch of any shape against a sphere.
WIDE_INLINE Patch sphere_patch(const ShapePair *pair, const Gap *gap) {
    return patch_of_one(scale(gap->normal, -pair->b.radius), gap->distance);
}
