// The table of shapes.

#include "server/physics/api/world.h"
#include "tests/server/physics/rig.h"

static size_t shapes_in_use(const Rig *rig) {
    const Shapes *shapes = &rig->world->bodies.shapes;
    return shapes->entries.count - shapes->free_ids.count - 1;  // less the ground's
}

static void equal_shapes_share_an_entry_until_the_last_body_goes(Rig *rig) {
    rig_begin(rig, space());
    tp_shape untidy = tp_sphere(1);
    untidy.size.x = untidy.length = 7;
    tp_body first = rig_add(rig, tp_sphere(1), ZERO), second = rig_add(rig, untidy, {5, 0, 0});
    rig_add(rig, tp_box(2, 2, 2), {10, 0, 0});
    assert_int_equal(shapes_in_use(rig), 2);
    tp_world_remove_body(rig->world, first);
    assert_int_equal(shapes_in_use(rig), 2);
    tp_world_remove_body(rig->world, second);
    assert_int_equal(shapes_in_use(rig), 1);
    rig_add(rig, tp_capsule(1, 1), ZERO);
    assert_int_equal(rig->world->bodies.shapes.entries.count, 3);
}

/// Finding a shape costs its place in its chain, so short chains make adding linear.
static void distinct_shapes_keep_their_ids_in_short_chains(Rig *rig) {
    enum { COUNT = 100000 };
    while (rig_next(rig)) {
        int kind = choose_kind(rig);
        Shapes shapes = {0};
        for (uint32_t i = 0; i < 2 * COUNT; i++) {
            Shape shape = shape_from_def(shape_of_kind(kind, 1 + (float)(i % COUNT) / 1024));
            assert_int_equal(shapes_acquire(&shapes, &shape), i % COUNT);
        }
        size_t visits = 0;
        for (size_t i = 0; i < shapes.buckets.count; i++)
            for (ShapeId id = shapes.buckets.items[i], place = 1; id < COUNT;
                 id = shapes.entries.items[id].next)
                visits += place++;
        assert_in_range(visits, COUNT, 2 * COUNT);
        for (uint32_t i = 0; i < 2 * COUNT; i++) shapes_release(&shapes, i % COUNT);
        assert_int_equal(shapes.free_ids.count, COUNT);
        shapes_free(&shapes);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        rig_test(equal_shapes_share_an_entry_until_the_last_body_goes),
        rig_test(distinct_shapes_keep_their_ids_in_short_chains),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
