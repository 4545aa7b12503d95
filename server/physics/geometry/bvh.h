// A bounding volume hierarchy that never changes, over a mesh's triangles or a compound's parts.
#pragma once

#include <stdalign.h>
#include <stddef.h>
#include <stdint.h>

#include "common/math/vec3.h"

#define BVH_ITEM 0x80000000U  // marks a child that is an item, and not a node

/// Four children, which are tested together. One that is not there has empty bounds.
typedef struct {
    alignas(16) float low[3][4], high[3][4];  // [axis][child]
    uint32_t child[4];
} BvhNode;

/// In the geometry's own axes. The first node is the root, and a child comes after its parent.
typedef struct {
    BvhNode *nodes;
    size_t node_count;
} Bvh;

typedef struct {
    Vec3 low, high;
} BvhBox;

/// Writes an item's bounds, or returns false to leave it out.
typedef bool BvhBounder(const void *context, uint32_t item, BvhBox *box);

/// Over the items below `count`, which is at most 4^12. Release `nodes` with free().
Bvh bvh_build(size_t count, BvhBounder *bound, const void *context);

/// Of all the items in a node.
BvhBox bvh_node_bounds(const BvhNode *node);

enum { BVH_STACK = 3 * 12 + 1 };  // each level of a balanced tree leaves three children waiting

typedef struct {
    const BvhNode *nodes;
    float low[3], high[3];             // the bounds of the whole sweep
    float back[3], front[3], rate[3];  // where its faces begin, and 1 / move; 0 if it is still

    /// The fraction of the move that still matters. A cast may lower it as it finds hits.
    float reach;

    bool moves;
    int count;
    uint32_t stack[BVH_STACK];
} BvhWalk;

/// Finds the items whose bounds meet, or touch, a box that moves from `centre` to `centre + move`.
BvhWalk bvh_walk(const Bvh *bvh, Vec3 centre, Vec3 half, Vec3 move);

/// Writes the next of them, or returns false when there are no more.
bool bvh_next(BvhWalk *walk, uint32_t *item);
