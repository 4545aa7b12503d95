// A bounding volume hierarchy with sixteen children to a node, so that a node is tested in one go.
//
// It has no pointers: leaves lie in a row, and node i of a level covers entries 16 i to 16 i + 15
// of the level below. A moved item stays in its leaf, and a new one goes at the end. That wears the
// tree down, until it is worth sorting the leaves again along a Morton curve.
#pragma once

#include <stdalign.h>

#include "server/physics/arrays.h"
#include "server/physics/collision/bounds.h"

enum { TREE_FAN = 16, TREE_MAX_HEIGHT = 7 };

typedef struct {
    alignas(64) float low[3][TREE_FAN], high[3][TREE_FAN];
} TreeNode;

typedef struct {
    uint64_t key;
    uint32_t item;
} TreeKey;

/// All zeroes is an empty tree. Items are small numbers.
typedef struct {
    ARRAY(TreeNode) levels[TREE_MAX_HEIGHT];  // the leaves' bounds are in the first
    int height;
    ARRAY(Bounds) bounds;  // of each item; empty for one that is not in the tree
    Ids leaf_of, item_at;
    size_t item_count;
    size_t wear;
    Ids stale_nodes;  // of the first level
    ARRAY(bool) is_stale;
    ARRAY(TreeKey) keys;
} Tree;

/// A search that needs no more memory than this. It finds the items in the order of the leaves.
typedef struct {
    Bounds bounds;
    int level;
    uint32_t node[TREE_MAX_HEIGHT + 1];      // on each level, from a root above the tree's own
    uint32_t children[TREE_MAX_HEIGHT + 1];  // a bit for each of its entries that is still to come
} TreeWalk;

static inline TreeWalk tree_walk(const Tree *tree, Bounds bounds) {
    TreeWalk walk = {.bounds = bounds, .level = tree->height};
    walk.children[tree->height] = tree->height > 0;
    return walk;
}

void tree_free(Tree *tree);

void tree_insert(Tree *tree, uint32_t item, Bounds bounds);
void tree_remove(Tree *tree, uint32_t item);

/// Searches may miss the item until tree_refit.
void tree_move(Tree *tree, uint32_t item, Bounds bounds);

/// Costs in proportion to the changes, averaged over time.
void tree_refit(Tree *tree);
