// A bounding volume hierarchy, which finds the few of many items that a cast may meet.
//
//     TreeWalk walk = tree_walk(&tree);
//     for (uint32_t item; tree_walk_next(&walk, &cast, hit.fraction, &item);) ...
#pragma once

#include <stdint.h>

#include "common/geometry/cast.h"

enum { TREE_FAN = 4, TREE_MAX_LEVELS = 16 };

/// All zeroes holds nothing.
typedef struct {
    uint32_t *items;  // along a Morton curve, so that neighbours here are near in space
    Bounds *nodes;    // each holds TREE_FAN consecutive items, or nodes of the level below
    uint32_t counts[TREE_MAX_LEVELS + 1];  // of the items, and then of each level's nodes
    uint32_t starts[TREE_MAX_LEVELS + 1];  // of each level, among the nodes
    uint32_t top;                          // the level of the root
} Tree;

/// An item is an index into `bounds`, which must be finite.
Tree tree_create(const Bounds *bounds, uint32_t count);

void tree_destroy(Tree *tree);

typedef struct {
    const Tree *tree;
    uint32_t level, index;  // of what comes next, depth first
} TreeWalk;

TreeWalk tree_walk(const Tree *tree);

/// Gives the next item that the cast may meet before `fraction`, or returns false.
bool tree_walk_next(TreeWalk *walk, const Cast *cast, float fraction, uint32_t *item);
