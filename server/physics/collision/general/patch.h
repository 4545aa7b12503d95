// The points at which two bodies may touch along one normal, and the four that stand for them.
#pragma once

#include "server/physics/collision/contact.h"
#include "server/physics/collision/general/convex.h"

/// Among points that are level to within this slope, the one furthest this way comes first. Its
/// direction is arbitrary, and unlikely to be square to any edge.
#define TIE_X 1.7e-4f
#define TIE_Y 1.3e-4f

enum { MAX_PATCH_POINTS = 64 };

typedef struct {
    Vec3 point;  // on B
    float gap;
} PatchPoint;

/// Its points are in its own axes, of which the last is the normal.
typedef struct {
    Axes axes;
    float slop;        // m: points closer than this are one
    float reach;       // m: those with a greater gap are left out
    bool is_no_graze;  // it bears a load, or a sweep saw the overlap grow along the normal
    int count;
    PatchPoint points[MAX_PATCH_POINTS];
} PointPatch;

void patch_begin(PointPatch *patch, Vec3 normal, float slop, float reach);

/// Leaves at most MANIFOLD_POINTS: the nearest first, and then those that add the most area.
void patch_reduce(PointPatch *patch);

static inline void patch_add(PointPatch *patch, Vec3 point, float gap) {
    if (gap >= patch->reach) return;
    if (patch->count == MAX_PATCH_POINTS) patch_reduce(patch);
    patch->points[patch->count++] = (PatchPoint){point, gap};
}
