// Kinematic bodies, springs and motors against masonry that is bonded to the ground.

#include "tests/server/physics/bonds/walls.h"

#define WORLD ((tp_body){0})
#define MORTAR 1e5f
#define STRENGTH (MORTAR * AREA)  // N

static const tp_vec3 CENTRE = {0, EDGE / 2, 0}, UP = {0, 1, 0};

static tp_body add_stone(Rig *rig) {
    rig_begin(rig, tp_world_def_default());
    return add_cube(rig, from_tp(CENTRE), .mortar = MORTAR);
}

static void a_kinematic_body_pushes_a_stone_off_but_may_slide_along_it(Rig *rig) {
    while (rig_next(rig)) {
        const float speed = choose(rig, "speed", 0.5f, 20), side = choose(rig, "side", 0, EDGE);
        const tp_body stone = add_stone(rig);
        const tp_body blade =
            add_cube(rig, {-1, EDGE / 2, side}, .kinematic = true, .velocity = {speed, 0, 0});
        rig_step(rig, (int)(2 * SECOND / speed));
        assert_int_equal(is_anchored(rig, stone), side > 0);
        if (side == 0)
            assert_at_least(position_of(rig, stone).x - position_of(rig, blade).x, EDGE - 0.02f);
    }
}

static void a_spring_or_a_stalled_motor_breaks_the_bond_that_it_overloads(Rig *rig) {
    while (rig_next(rig)) {
        const bool is_motor = choose_below(rig, "motor", 2);
        const float margin = choose(rig, "margin", 0.95f, 1.05f, 1e20f),
                    pull = (STRENGTH + MASS * G) * (is_motor ? margin : float_min(margin, 2));
        const tp_body stone = add_stone(rig);
        tp_joint_def def = tp_slider(WORLD, stone, CENTRE, UP);
        def.motor = (tp_motor){.speed = 1, .limit = margin > 2 ? INFINITY : pull};
        if (!is_motor) {
            def = tp_spring(WORLD, stone, (tp_vec3){0, CENTRE.y + 3, 0}, CENTRE, pull);
            def.length = 2;
        }
        const tp_joint joint = tp_world_add_joint(rig->world, &def);
        rig_step(rig, SECOND / 2);
        assert_int_equal(is_anchored(rig, stone), margin < 1);
        tp_joint_state state;
        assert_true(tp_joint_get_state(rig->world, joint, &state));
        if (margin < 1) assert_near(state.force.y, pull, 1);
    }
}

static void a_kinematic_tow_breaks_the_weaker_of_the_rope_and_the_bond(Rig *rig) {
    while (rig_next(rig)) {
        const float rope = choose(rig, "rope", 0.1f, 100) * STRENGTH;
        const tp_body stone = add_stone(rig),
                      tractor = add_cube(rig, {3, CENTRE.y, 0}, .kinematic = true,
                                         .velocity = {0.5f, 0, 0});
        tp_joint_def def = tp_rope(tractor, stone, (tp_vec3){3, CENTRE.y, 0}, CENTRE);
        def.length = 3.5f;
        def.break_force = rope;
        const tp_joint joint = tp_world_add_joint(rig->world, &def);
        rig_step(rig, SECOND - 2);
        assert_true(is_anchored(rig, stone) && tp_world_has_joint(rig->world, joint));
        rig_step(rig, SECOND + 2);
        assert_int_equal(tp_world_has_joint(rig->world, joint), rope > STRENGTH);
        assert_near(position_of(rig, stone).x, rope > STRENGTH ? 0.5f : 0, 0.02f);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        rig_test(a_kinematic_body_pushes_a_stone_off_but_may_slide_along_it),
        rig_test(a_spring_or_a_stalled_motor_breaks_the_bond_that_it_overloads),
        rig_test(a_kinematic_tow_breaks_the_weaker_of_the_rope_and_the_bond),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
