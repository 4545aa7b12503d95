// The tree of a mesh or a compound, against a test of every item.

#include "server/physics/geometry/bvh.h"

#include <string.h>

#include "tests/server/physics/rig.h"

enum { MOST = 3000 };

/// Leaves out every seventh.
static bool bound(const void *boxes, uint32_t item, BvhBox *box) {
    *box = ((const BvhBox *)boxes)[item];
    return item % 7 != 6;
}

static void narrow_times(double low, double high, double way, double *enter, double *leave) {
    if (way == 0) {
        if (low > 0 || high < 0) *leave = -1;
        return;
    }
    *enter = fmax(*enter, fmin(low / way, high / way));
    *leave = fmin(*leave, fmax(low / way, high / way));
}

static bool meets(BvhBox box, Vec3 centre, Vec3 half, Vec3 move, double margin) {
    float low[3], high[3], at[3], size[3], way[3];
    memcpy(low, &box.low, sizeof low);
    memcpy(high, &box.high, sizeof high);
    memcpy(at, &centre, sizeof at);
    memcpy(size, &half, sizeof size);
    memcpy(way, &move, sizeof way);
    double enter = 0, leave = 1;
    for (int i = 0; i < 3; i++)
        narrow_times((double)low[i] - (double)at[i] - (double)size[i] - margin,
                     (double)high[i] - (double)at[i] + (double)size[i] + margin, (double)way[i],
                     &enter, &leave);
    return enter <= leave;
}

/// Whole numbers give ties, flat boxes, moves along an axis and boxes that only touch.
static Vec3 some_point(Rig *rig, float extent, bool is_whole) {
    Vec3 v = random_point(&rig->random, extent);
    return is_whole ? vec3(truncf(v.x), truncf(v.y), truncf(v.z)) : v;
}

static void a_walk_finds_each_item_that_the_box_meets_once(Rig *rig) {
    static BvhBox boxes[MOST];
    int found = 0;
    while (rig_next(rig)) {
        uint32_t count = (uint32_t)choose(rig, "items", 0, 1, 2, 4, 5, 10, 19, 20, 76, MOST);
        float spread = choose(rig, "spread", 0, 8), speed = choose(rig, "move", 0, 2, 30);
        bool is_whole = choose_below(rig, "whole", 2);
        for (uint32_t i = 0; i < count; i++) {
            Vec3 low = some_point(rig, spread, is_whole);
            boxes[i] = (BvhBox){low, vec3_add(low, vec3_abs(some_point(rig, 2, is_whole)))};
        }
        Bvh bvh = bvh_build(count, bound, boxes);
        assert_at_most(bvh.node_count, 0.42 * count + 2);
        for (int query = 0; query < 30; query++) {
            Vec3 centre = some_point(rig, spread + 2, is_whole),
                 move = some_point(rig, speed, is_whole),
                 half = query % 2 ? ZERO : vec3_abs(some_point(rig, 2, is_whole));
            bool seen[MOST] = {0};
            BvhWalk walk = bvh_walk(&bvh, centre, half, move);
            walk.reach = query % 3 ? 1 : 0.5f;
            for (uint32_t item; bvh_next(&walk, &item); found++) {
                assert_true(item < count && item % 7 != 6 && !seen[item]);
                assert_true(meets(boxes[item], centre, half, vec3_scale(move, walk.reach), 1e-4));
                seen[item] = true;
            }
            for (uint32_t i = 0; i < count; i++)
                if (i % 7 != 6 && meets(boxes[i], centre, half, vec3_scale(move, walk.reach), 0))
                    assert_true(seen[i]);
        }
        free(bvh.nodes);
    }
    assert_at_least(found, 10000);
}

int main(void) {
    const struct CMUnitTest tests[] = {rig_test(a_walk_finds_each_item_that_the_box_meets_once)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
