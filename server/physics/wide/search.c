#include "server/physics/wide/kernels.h"

WIDE_INLINE uint32_t overlapping_children(const TreeNode *node, const Wide low[3],
                                          const Wide high[3]) {
    uint32_t children = 0;
    for (int i = 0; i < TREE_FAN; i += LANES) {
        Mask overlap = mask_not(mask_none());
        for (int axis = 0; axis < 3; axis++) {
            overlap = mask_and(overlap, wide_less(wide_load(&node->low[axis][i]), high[axis]));
            overlap = mask_and(overlap, wide_less(low[axis], wide_load(&node->high[axis][i])));
        }
        children |= mask_bits(overlap) << i;
    }
    return children;
}

/// Breadth first, using the end of `found` as the queue: each level's nodes give way to the next's.
void WIDE(search_tree)(const Tree *tree, const Bounds *bounds, Ids *found) {
    const Wide low[3] = {wide(bounds->low.x), wide(bounds->low.y), wide(bounds->low.z)};
    const Wide high[3] = {wide(bounds->high.x), wide(bounds->high.y), wide(bounds->high.z)};
    const size_t start = found->count;
    size_t next = start;
    if (tree->height == 0) return;
    array_push(found, 0);
    for (int level = tree->height - 1; level >= 0; level--) {
        size_t end = found->count, count = end;
        size_t most = end + (end - next) * TREE_FAN;
        if (most > found->capacity) array_reserve(found, most);
        uint32_t *queue = found->items;
        for (; next < end; next++) {
            uint32_t index = queue[next];
            for (uint32_t children =
                     overlapping_children(&tree->levels[level].items[index], low, high);
                 children; children &= children - 1)
                queue[count++] = index * TREE_FAN + (uint32_t)__builtin_ctz(children);
        }
        found->count = count;
    }
    size_t count = found->count - next;
    for (size_t i = 0; i < count; i++)
        found->items[start + i] = tree->item_at.items[found->items[next + i]];
    found->count = start + count;
}

bool WIDE(walk_tree)(const Tree *tree, TreeWalk *walk, uint32_t *item) {
    const Bounds *bounds = &walk->bounds;
    const Wide low[3] = {wide(bounds->low.x), wide(bounds->low.y), wide(bounds->low.z)};
    const Wide high[3] = {wide(bounds->high.x), wide(bounds->high.y), wide(bounds->high.z)};
    while (walk->level <= tree->height) {
        uint32_t *children = &walk->children[walk->level];
        if (*children == 0) {
            walk->level++;
            continue;
        }
        uint32_t entry = walk->node[walk->level] * TREE_FAN + (uint32_t)__builtin_ctz(*children);
        *children &= *children - 1;
        if (walk->level == 0) {
            *item = tree->item_at.items[entry];
            return true;
        }
        int below = --walk->level;
        walk->node[below] = entry;
        walk->children[below] = overlapping_children(&tree->levels[below].items[entry], low, high);
    }
    return false;
}
