#include "common/geometry/tree.h"

#include "common/base/memory.h"

/// Ten bits of a share from 0 to 1, with two zeroes after each.
static uint32_t spread(float share) {
    uint32_t bits = (uint32_t)float_clamp(1024 * share, 0, 1023);
    bits = (bits | bits << 16) & 0x030000ff;
    bits = (bits | bits << 8) & 0x0300f00f;
    bits = (bits | bits << 4) & 0x030c30c3;
    return (bits | bits << 2) & 0x09249249;
}

static int compare_keys(const void *first, const void *second) {
    uint64_t a = *(const uint64_t *)first, b = *(const uint64_t *)second;
    return (a > b) - (a < b);
}

// The grid's cells are cubes, so flat terrain is not split by its height.
static uint32_t *order_items(const Bounds *bounds, uint32_t count) {
    Bounds all = bounds_empty();
    for (uint32_t i = 0; i < count; i++) all = bounds_with_point(all, bounds_centre(bounds[i]));
    Vec3 size = vec3_sub(all.high, all.low);
    float scale = 1 / float_max(float_max(size.x, size.y), float_max(size.z, 1e-6f));

    uint64_t *keys = memory_allocate(count, sizeof *keys);
    for (uint32_t i = 0; i < count; i++) {
        Vec3 at = vec3_scale(vec3_sub(bounds_centre(bounds[i]), all.low), scale);
        keys[i] = (uint64_t)(spread(at.y) << 2 | spread(at.z) << 1 | spread(at.x)) << 32 | i;
    }
    qsort(keys, count, sizeof *keys, compare_keys);
    uint32_t *items = memory_allocate(count, sizeof *items);
    for (uint32_t i = 0; i < count; i++) items[i] = (uint32_t)keys[i];
    free(keys);
    return items;
}

Tree tree_create(const Bounds *bounds, uint32_t count) {
    if (count == 0) return (Tree){0};
    Tree tree = {order_items(bounds, count), .counts = {count}};
    uint32_t total = 0;
    do {
        tree.top++;
        tree.starts[tree.top] = total;
        total += tree.counts[tree.top] = (tree.counts[tree.top - 1] - 1) / TREE_FAN + 1;
    } while (tree.counts[tree.top] > 1);

    tree.nodes = memory_allocate(total, sizeof *tree.nodes);
    for (uint32_t level = 0; level < tree.top; level++)
        for (uint32_t i = 0; i < tree.counts[level]; i++) {
            Bounds child = level == 0 ? bounds[tree.items[i]] : tree.nodes[tree.starts[level] + i];
            Bounds *parent = &tree.nodes[tree.starts[level + 1] + i / TREE_FAN];
            *parent = i % TREE_FAN == 0 ? child : bounds_union(*parent, child);
        }
    return tree;
}

void tree_destroy(Tree *tree) {
    free(tree->items);
    free(tree->nodes);
    *tree = (Tree){0};
}

TreeWalk tree_walk(const Tree *tree) {
    return (TreeWalk){tree, tree->top, 0};
}

/// To the next sibling, or else to the next that an ancestor has.
static void move_on(TreeWalk *walk) {
    for (walk->index++; walk->index % TREE_FAN == 0; walk->index /= TREE_FAN) walk->level++;
}

bool tree_walk_next(TreeWalk *walk, const Cast *cast, float fraction, uint32_t *item) {
    const Tree *tree = walk->tree;
    while (walk->index < tree->counts[walk->level]) {
        if (walk->level == 0) {
            *item = tree->items[walk->index];
            move_on(walk);
            return true;
        }
        if (cast_may_meet(cast, tree->nodes[tree->starts[walk->level] + walk->index], fraction)) {
            walk->level--;
            walk->index *= TREE_FAN;
        } else {
            move_on(walk);
        }
    }
    return false;
}
