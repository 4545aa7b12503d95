// The tree is balanced: each node halves its items twice, at the median of their longest axis.

#include "server/physics/geometry/bvh.h"

#include <assert.h>
#include <float.h>

#include "common/base/memory.h"
#include "server/physics/arrays.h"

typedef struct {
    float centre[3];  // times two
    uint32_t item;
} Entry;

typedef struct {
    uint32_t first, count;
} Run;

static int longest_axis(const Entry *entries, uint32_t count) {
    Vec3 low = vec3(FLT_MAX, FLT_MAX, FLT_MAX), high = vec3_negate(low);
    for (const Entry *entry = entries; entry < entries + count; entry++) {
        Vec3 centre = vec3(entry->centre[0], entry->centre[1], entry->centre[2]);
        low = vec3_min(low, centre);
        high = vec3_max(high, centre);
    }
    Vec3 size = vec3_sub(high, low);
    if (size.x >= size.y && size.x >= size.z) return 0;
    return size.y > size.z ? 1 : 2;
}

/// Quickselect: leaves no entry before `middle` further along the axis than any from there on.
static void partition(Entry *entries, int count, int middle, int axis) {
    uint64_t random = (uint64_t)count;
    for (int low = 0, high = count - 1; low < high;) {
        random = random * 6364136223846793005U + 1442695040888963407U;
        int chosen = low + (int)((random >> 32) * (uint64_t)(high - low + 1) >> 32);
        float pivot = entries[chosen].centre[axis];
        int up = low, down = high;
        while (up <= down) {
            while (entries[up].centre[axis] < pivot) up++;
            while (entries[down].centre[axis] > pivot) down--;
            if (up > down) break;
            Entry swapped = entries[up];
            entries[up++] = entries[down];
            entries[down--] = swapped;
        }
        if (down < middle) low = up;
        if (middle < up) high = down;
    }
}

/// The first half is whole fours, so that the lowest nodes are full. The second may be empty.
static void halve(Entry *entries, Run run, Run halves[2]) {
    uint32_t count = run.count <= 4 ? run.count : (run.count + 7) / 8 * 4;
    halves[0] = (Run){run.first, count};
    halves[1] = (Run){run.first + count, run.count - count};
    if (count == run.count) return;
    Entry *first = &entries[run.first];
    partition(first, (int)run.count, (int)count, longest_axis(first, run.count));
}

/// Until a node has been split, its first two children hold its run of the entries.
static uint32_t add_node(Bvh *bvh, Run run) {
    BvhNode *node = &bvh->nodes[bvh->node_count];
    node->child[0] = run.first;
    node->child[1] = run.count;
    return (uint32_t)bvh->node_count++;
}

/// A child of 0 is not there, since the root is nobody's.
static void split_node(Bvh *bvh, BvhNode *node, Entry *entries) {
    Run run = {node->child[0], node->child[1]}, halves[2], quarters[4];
    if (run.count <= 4) {
        for (uint32_t i = 0; i < 4; i++) quarters[i] = (Run){run.first + i, i < run.count};
    } else {
        halve(entries, run, halves);
        halve(entries, halves[0], &quarters[0]);
        halve(entries, halves[1], &quarters[2]);
    }
    for (int i = 0; i < 4; i++) {
        node->child[i] = 0;
        if (quarters[i].count == 1) node->child[i] = BVH_ITEM | entries[quarters[i].first].item;
        if (quarters[i].count > 1) node->child[i] = add_node(bvh, quarters[i]);
    }
}

static const BvhBox EMPTY = {{FLT_MAX, FLT_MAX, FLT_MAX}, {-FLT_MAX, -FLT_MAX, -FLT_MAX}};

BvhBox bvh_node_bounds(const BvhNode *node) {
    BvhBox box = EMPTY;
    for (int i = 0; i < 4; i++) {
        box.low = vec3_min(box.low, vec3(node->low[0][i], node->low[1][i], node->low[2][i]));
        box.high = vec3_max(box.high, vec3(node->high[0][i], node->high[1][i], node->high[2][i]));
    }
    return box;
}

static void fit_node(const Bvh *bvh, BvhNode *node, BvhBounder *bound, const void *context) {
    for (int i = 0; i < 4; i++) {
        BvhBox box = EMPTY;
        if (node->child[i] & BVH_ITEM)
            bound(context, node->child[i] & ~BVH_ITEM, &box);
        else if (node->child[i] != 0)
            box = bvh_node_bounds(&bvh->nodes[node->child[i]]);
        const float low[3] = {box.low.x, box.low.y, box.low.z},
                    high[3] = {box.high.x, box.high.y, box.high.z};
        for (int axis = 0; axis < 3; axis++) {
            node->low[axis][i] = low[axis];
            node->high[axis][i] = high[axis];
        }
    }
}

Bvh bvh_build(size_t count, BvhBounder *bound, const void *context) {
    assert(count <= 1 << 2 * (BVH_STACK / 3));
    Entry *entries = memory_resize(NULL, count, sizeof *entries);
    uint32_t kept = 0;
    for (uint32_t item = 0; item < count; item++) {
        BvhBox box;
        if (!bound(context, item, &box)) continue;
        Vec3 centre = vec3_add(box.low, box.high);
        entries[kept++] = (Entry){{centre.x, centre.y, centre.z}, item};
    }
    Bvh bvh = {.nodes = memory_resize(NULL, 2 * chunks_for(kept, 4) + 1, sizeof(BvhNode))};
    add_node(&bvh, (Run){0, kept});
    for (size_t i = 0; i < bvh.node_count; i++) split_node(&bvh, &bvh.nodes[i], entries);
    free(entries);
    bvh.nodes = memory_resize(bvh.nodes, bvh.node_count, sizeof(BvhNode));
    for (size_t i = bvh.node_count; i-- > 0;) fit_node(&bvh, &bvh.nodes[i], bound, context);
    return bvh;
}

BvhWalk bvh_walk(const Bvh *bvh, Vec3 centre, Vec3 half, Vec3 move) {
    const float at[3] = {centre.x, centre.y, centre.z}, size[3] = {half.x, half.y, half.z},
                way[3] = {move.x, move.y, move.z};
    BvhWalk walk = {.nodes = bvh->nodes, .reach = 1, .count = 1};
    for (int axis = 0; axis < 3; axis++) {
        float padded = size[axis] + 2 * FLT_EPSILON * (fabsf(at[axis]) + size[axis]);
        float low = at[axis] - padded, high = at[axis] + padded;
        // Finite, so that empty bounds meet nothing.
        walk.low[axis] = float_max(low + float_min(way[axis], 0), -FLT_MAX / 2);
        walk.high[axis] = float_min(high + float_max(way[axis], 0), FLT_MAX / 2);
        if (fabsf(way[axis]) < 1e-9f) continue;
        walk.moves = true;
        walk.rate[axis] = 1 / way[axis];
        walk.back[axis] = way[axis] > 0 ? low : high;
        walk.front[axis] = way[axis] > 0 ? high : low;
    }
    return walk;
}

/// Clears `meets` for each child that the box passes by, with the slab test.
static void test_sweep(const BvhWalk *walk, const BvhNode *node, int meets[4]) {
    float enter[4] = {0}, leave[4] = {walk->reach, walk->reach, walk->reach, walk->reach};
    for (int axis = 0; axis < 3; axis++) {
        float rate = walk->rate[axis];
        if (rate == 0) continue;
        const float *near = rate > 0 ? node->low[axis] : node->high[axis],
                    *far = rate > 0 ? node->high[axis] : node->low[axis];
        for (int i = 0; i < 4; i++) {
            enter[i] = float_max(enter[i], (near[i] - walk->front[axis]) * rate);
            leave[i] = float_min(leave[i], (far[i] - walk->back[axis]) * rate);
        }
    }
    for (int i = 0; i < 4; i++) meets[i] &= enter[i] <= leave[i] * (1 + 8 * FLT_EPSILON);
}

typedef float Lanes __attribute__((vector_size(16), may_alias));
typedef int Mask __attribute__((vector_size(16)));

bool bvh_next(BvhWalk *walk, uint32_t *item) {
    int count = walk->count;
    while (count > 0) {
        uint32_t next = walk->stack[--count];
        if (next & BVH_ITEM) {
            walk->count = count;
            *item = next & ~BVH_ITEM;
            return true;
        }
        const BvhNode *node = &walk->nodes[next];
        Mask overlaps = {1, 1, 1, 1};
        for (int axis = 0; axis < 3; axis++)
            overlaps &= (*(const Lanes *)node->low[axis] <= walk->high[axis])
                        & (*(const Lanes *)node->high[axis] >= walk->low[axis]);
        int meets[4] = {overlaps[0], overlaps[1], overlaps[2], overlaps[3]};
        if (walk->moves) test_sweep(walk, node, meets);
        for (int i = 3; i >= 0; i--) {
            walk->stack[count] = node->child[i];
            count += meets[i];
        }
    }
    walk->count = 0;
    return false;
}
