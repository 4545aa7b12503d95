#include "server/physics/collision/tree.h"

#include <assert.h>
#include <string.h>

/// The tree is sorted again once its wear exceeds this, per item. A move wears it by one.
enum { WEAR_LIMIT = 4, INSERT_WEAR = 64 };

#define NO_ITEM UINT32_MAX

static void set_child(TreeNode *nodes, size_t entry, Bounds bounds) {
    TreeNode *node = &nodes[entry / TREE_FAN];
    size_t i = entry % TREE_FAN;
    node->low[0][i] = bounds.low.x;
    node->low[1][i] = bounds.low.y;
    node->low[2][i] = bounds.low.z;
    node->high[0][i] = bounds.high.x;
    node->high[1][i] = bounds.high.y;
    node->high[2][i] = bounds.high.z;
}

static Bounds node_bounds(const TreeNode *node) {
    Bounds all = bounds_empty();
    for (int i = 0; i < TREE_FAN; i++) {
        all.low = vec3_min(all.low, vec3(node->low[0][i], node->low[1][i], node->low[2][i]));
        all.high = vec3_max(all.high, vec3(node->high[0][i], node->high[1][i], node->high[2][i]));
    }
    return all;
}

static void refit_node(Tree *tree, int level, size_t node) {
    set_child(tree->levels[level + 1].items, node, node_bounds(&tree->levels[level].items[node]));
}

static void refit_above(Tree *tree, size_t leaf) {
    for (int level = 0; level + 1 < tree->height; level++) {
        leaf /= TREE_FAN;
        refit_node(tree, level, leaf);
    }
}

/// Adds empty nodes until every leaf has its place, and there is one root.
static void grow_levels(Tree *tree) {
    size_t entries = tree->item_at.count;
    for (int level = 0; level == 0 || entries > 1; level++) {
        entries = (entries + TREE_FAN - 1) / TREE_FAN;
        array_reserve_aligned(&tree->levels[level], entries);
        for (size_t i = tree->levels[level].count * TREE_FAN; i < entries * TREE_FAN; i++)
            set_child(tree->levels[level].items, i, bounds_empty());
        tree->levels[level].count = entries;
        if (level < tree->height) continue;
        tree->height++;
        if (level > 0) refit_node(tree, level - 1, 0);
    }
    array_resize(&tree->is_stale, tree->levels[0].count);
}

/// Spreads 10 bits over 30.
static uint64_t spread_bits(uint64_t bits) {
    bits = (bits | bits << 16) & 0x030000ff;
    bits = (bits | bits << 8) & 0x0300f00f;
    bits = (bits | bits << 4) & 0x030c30c3;
    return (bits | bits << 2) & 0x09249249;
}

/// 15 bits of one coordinate, in cells of 0.25 m that span the world.
static uint64_t morton_bits(float low, float high) {
    uint64_t cell = (uint64_t)float_clamp(2 * (low + high) + 0x4000 + 0x155, 0, 0x7fff);
    return spread_bits(cell >> 10) << 30 | spread_bits(cell & 0x3ff);
}

/// Large items sort apart, so that they do not bloat the nodes of the rest.
static uint64_t sort_key(const Bounds *b, float large) {
    return (uint64_t)(bounds_longest_edge(b) > large) << 45 | morton_bits(b->low.x, b->high.x) << 2
           | morton_bits(b->low.z, b->high.z) << 1 | morton_bits(b->low.y, b->high.y);
}

/// A stable radix sort, with room for `count` more keys in `spare`. Returns the one that is sorted.
static TreeKey *sort_keys(TreeKey *keys, TreeKey *spare, size_t count) {
    enum { DIGIT_BITS = 8, DIGITS = 1 << DIGIT_BITS, KEY_BITS = 46 };
    for (int bit = 0; bit < KEY_BITS; bit += DIGIT_BITS) {
        uint32_t next[DIGITS + 1] = {0};
        for (size_t i = 0; i < count; i++) next[(keys[i].key >> bit) % DIGITS + 1]++;
        for (int digit = 0; digit < DIGITS; digit++) next[digit + 1] += next[digit];
        for (size_t i = 0; i < count; i++) spare[next[(keys[i].key >> bit) % DIGITS]++] = keys[i];
        TreeKey *sorted = spare;
        spare = keys;
        keys = sorted;
    }
    return keys;
}

static void sort_leaves(Tree *tree) {
    array_reserve(&tree->keys, 2 * tree->item_count);
    TreeKey *keys = tree->keys.items;
    size_t count = 0;
    float total_size = 0;
    for (size_t leaf = 0; leaf < tree->item_at.count; leaf++) {
        uint32_t item = tree->item_at.items[leaf];
        if (item == NO_ITEM) continue;
        keys[count++].item = item;
        total_size += bounds_longest_edge(&tree->bounds.items[item]);
    }
    for (size_t i = 0; i < count; i++)
        keys[i].key = sort_key(&tree->bounds.items[keys[i].item], 3 * total_size / (float)count);
    keys = sort_keys(keys, keys + count, count);
    for (size_t leaf = 0; leaf < count; leaf++) {
        tree->item_at.items[leaf] = keys[leaf].item;
        tree->leaf_of.items[keys[leaf].item] = (uint32_t)leaf;
    }
    tree->item_at.count = count;
}

static void rebuild(Tree *tree) {
    sort_leaves(tree);
    for (int level = 0; level < TREE_MAX_HEIGHT; level++) array_clear(&tree->levels[level]);
    array_clear(&tree->stale_nodes);
    array_clear(&tree->is_stale);
    tree->height = 0;
    tree->wear = 0;
    if (tree->item_count == 0) return;
    grow_levels(tree);
    for (size_t leaf = 0; leaf < tree->item_at.count; leaf++)
        set_child(tree->levels[0].items, leaf, tree->bounds.items[tree->item_at.items[leaf]]);
    for (int level = 0; level + 1 < tree->height; level++)
        for (size_t node = 0; node < tree->levels[level].count; node++)
            refit_node(tree, level, node);
}

void tree_free(Tree *tree) {
    for (int level = 0; level < TREE_MAX_HEIGHT; level++) array_free(&tree->levels[level]);
    array_free(&tree->bounds);
    array_free(&tree->leaf_of);
    array_free(&tree->item_at);
    array_free(&tree->stale_nodes);
    array_free(&tree->is_stale);
    array_free(&tree->keys);
}

void tree_insert(Tree *tree, uint32_t item, Bounds bounds) {
    while (tree->bounds.count <= item) {
        array_push(&tree->bounds, bounds_empty());
        array_push(&tree->leaf_of, 0);
    }
    size_t leaf = tree->item_at.count;
    array_push(&tree->item_at, item);
    tree->leaf_of.items[item] = (uint32_t)leaf;
    tree->bounds.items[item] = bounds;
    tree->item_count++;
    tree->wear += INSERT_WEAR;
    if (leaf % TREE_FAN == 0) grow_levels(tree);
    set_child(tree->levels[0].items, leaf, bounds);
    refit_above(tree, leaf);
}

void tree_remove(Tree *tree, uint32_t item) {
    assert(tree->item_count > 0);
    tree_move(tree, item, bounds_empty());
    tree->item_at.items[tree->leaf_of.items[item]] = NO_ITEM;
    tree->item_count--;
}

void tree_move(Tree *tree, uint32_t item, Bounds bounds) {
    uint32_t leaf = tree->leaf_of.items[item], node = leaf / TREE_FAN;
    assert(tree->item_at.items[leaf] == item);
    tree->bounds.items[item] = bounds;
    tree->wear++;
    set_child(tree->levels[0].items, leaf, bounds);
    if (tree->is_stale.items[node]) return;
    tree->is_stale.items[node] = true;
    array_push(&tree->stale_nodes, node);
}

void tree_refit(Tree *tree) {
    if (tree->wear > WEAR_LIMIT * tree->item_count) {
        rebuild(tree);
        return;
    }
    // Each level's list of stale nodes is replaced by that of their parents.
    Ids *stale = &tree->stale_nodes;
    for (int level = 0; level < tree->height; level++) {
        for (size_t i = 0; i < stale->count; i++) tree->is_stale.items[stale->items[i]] = false;
        size_t parents = 0;
        for (size_t i = 0; i < stale->count && level + 1 < tree->height; i++) {
            uint32_t node = stale->items[i], parent = node / TREE_FAN;
            refit_node(tree, level, node);
            if (!tree->is_stale.items[parent]) stale->items[parents++] = parent;
            tree->is_stale.items[parent] = true;
        }
        stale->count = parents;
    }
}
