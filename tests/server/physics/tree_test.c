// The bounding volume hierarchy, against brute force.

#include "server/physics/api/backends.h"
#include "tests/server/physics/rig.h"

enum { MOST_ITEMS = 5000 };

typedef struct {
    Tree tree;
    Bounds bounds[MOST_ITEMS];
    bool present[MOST_ITEMS];
    uint32_t count;
} Model;

/// Mostly small and near, with some that are huge, far away or on the same spot.
static Bounds random_bounds(Random *random) {
    Vec3 low = random_point(random, random_below(random, 20) ? 20 : 2 * TP_WORLD_EXTENT);
    if (random_below(random, 20) == 0) low = ZERO;
    Vec3 size = vec3_abs(random_point(random, random_below(random, 50) ? 5 : TP_WORLD_EXTENT));
    return bounds_between(low, vec3_add(low, size));
}

static void set_item(Model *model, Random *random, uint32_t item, bool present) {
    model->bounds[item] = random_bounds(random);
    if (present && model->present[item]) tree_move(&model->tree, item, model->bounds[item]);
    if (present && !model->present[item]) tree_insert(&model->tree, item, model->bounds[item]);
    if (!present && model->present[item]) tree_remove(&model->tree, item);
    model->present[item] = present;
}

static bool meet(Bounds a, Bounds b) {
    return a.low.x < b.high.x && a.low.y < b.high.y && a.low.z < b.high.z && b.low.x < a.high.x
           && b.low.y < a.high.y && b.low.z < a.high.z;
}

static void check_search(const Model *model, const Kernels *kernels, Bounds wanted) {
    Ids found = {0};
    array_push(&found, UINT32_MAX);
    kernels->collision.search_tree(&model->tree, &wanted, &found);
    assert_int_equal(found.items[0], UINT32_MAX);
    uint8_t times[MOST_ITEMS] = {0};
    for (size_t i = 1; i < found.count; i++) times[found.items[i]]++;
    for (uint32_t item = 0; item < model->count; item++)
        assert_int_equal(times[item], model->present[item] && meet(model->bounds[item], wanted));
    array_free(&found);
}

static void check_searches(Model *model, Random *random) {
    tree_refit(&model->tree);
    for (tp_simd simd = TP_SIMD_PORTABLE; simd < TP_SIMD_COUNT; simd++) {
        if (!kernels_for(simd)) continue;
        check_search(model, kernels_for(simd), random_bounds(random));
        check_search(model, kernels_for(simd),
                     bounds_between(vec3(-1e5f, -1e5f, -1e5f), vec3(1e5f, 1e5f, 1e5f)));
    }
}

static void searches_find_just_the_items_that_overlap_through_any_changes(Rig *rig) {
    while (rig_next(rig)) {
        Model *model = test_calloc(1, sizeof *model);
        model->count = (uint32_t)choose(rig, "items", 1, 16, 17, 256, 257, 4097, MOST_ITEMS);
        check_searches(model, &rig->random);
        // Fills the tree and empties it twice, with changes of every size in between.
        for (int fill = 0; fill < 4; fill++) {
            for (uint32_t item = 0; item < model->count; item++)
                set_item(model, &rig->random, item, fill % 2 == 0);
            check_searches(model, &rig->random);
            for (int round = 0; round < 30; round++) {
                int changes = (int)random_scale(&rig->random, 1, (float)model->count + 1);
                for (int i = 0; i < changes; i++) {
                    uint32_t item = random_below(&rig->random, model->count);
                    set_item(model, &rig->random, item,
                             random_below(&rig->random, 8) ? model->present[item]
                                                           : !model->present[item]);
                }
                check_searches(model, &rig->random);
            }
        }
        tree_free(&model->tree);
        test_free(model);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        rig_test(searches_find_just_the_items_that_overlap_through_any_changes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
