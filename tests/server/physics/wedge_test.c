// Bodies that static ones squeeze from opposite sides, so that no move can undo the overlap.
#include "tests/server/physics/rig.h"

/// Only one end of the pane is in the slot, so its contacts have long arms and act alike.
static void a_pane_that_is_jammed_in_a_slot_gains_no_speed(Rig *rig) {
    while (rig_next(rig)) {
        tp_world_def def = earth();
        def.iterations = (int)choose(rig, "substeps", 4, 32, 256);
        const float thickness = choose(rig, "thickness", 0.02f, 0.2f),
                    squeeze = thickness * choose(rig, "squeeze", 0.04f, 0.15f);
        choose_below(rig, "trial", 12);
        rig_begin(rig, def);
        for (int side = -1; side <= 1; side += 2)
            rig_add(rig, tp_box(1, 1, 1),
                    {random_between(&rig->random, -0.52f, -0.48f),
                     3 + (float)side * (0.5f + 0.5f * thickness - squeeze), 0},
                    .fixed = true, .friction = ROUGH);
        const tp_shape shape = tp_box(0.6f, thickness, 0.4f);
        const tp_body pane =
            rig_add(rig, shape, {random_between(&rig->random, 0.15f, 0.26f), 3, 0},
                    quat_from_axis_angle(Y_AXIS, random_between(&rig->random, -1, 1)),
                    .velocity = random_point(&rig->random, 7),
                    .spin = random_point(&rig->random, 20), .mass = 5, .friction = ROUGH);
        const double start = rig_energy(rig);
        for (int tick = 0; tick < SECOND / 4; tick++) {
            rig_step(rig, 1);
            assert_at_most(rig_energy(rig), start + 10);  // J: parting it at 2 m/s
        }
        assert_at_most(speed_of(rig, pane), 15);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        rig_test(a_pane_that_is_jammed_in_a_slot_gains_no_speed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
