// Forces and torques, constant and for one step.

#include <float.h>

#include "tests/server/physics/rig.h"

/// Of 2 kg and 1 m, just on the ground. The ball's moment of inertia is 0.2 kg m^2.
static tp_body add_forced(Rig *rig, int kind, float friction, Vec3 force, Vec3 torque) {
    tp_body_def def =
        solid_def((Solid){shape_of_kind(kind, 1), {0, 0.5f, 0}, .mass = 2, .friction = friction});
    def.force = to_tp(force);
    def.torque = to_tp(torque);
    return rig_add_def(rig, def);
}

static void a_free_body_gains_f_t_over_m_and_tau_t_over_i(Rig *rig) {
    while (rig_next(rig)) {
        tp_world_def def = space();
        def.steps_per_second = (int)choose(rig, "Hz", 30, 60, 240);
        bool constant = choose_below(rig, "constant", 2);
        rig_begin(rig, def);
        Vec3 force = vec3(6, 0, 0), torque = vec3(0, 0, 0.4f);
        tp_body ball =
            add_forced(rig, TP_SPHERE, 0, constant ? force : ZERO, constant ? torque : ZERO);
        for (int i = 0; i < def.steps_per_second; i++) {
            for (int half = 0; !constant && half < 2; half++) {
                assert_true(tp_body_apply_force(rig->world, ball, to_tp(vec3_scale(force, 0.5f)),
                                                to_tp(position_of(rig, ball))));
                assert_true(
                    tp_body_apply_torque(rig->world, ball, to_tp(vec3_scale(torque, 0.5f))));
            }
            rig_step(rig, 1);
        }
        assert_near(velocity_of(rig, ball).x, 3, 1e-4);
        assert_near(position_of(rig, ball).x, 1.5, 1e-4);
        assert_near(spin_of(rig, ball).z, 2, 1e-4);
        assert_near(orientation_of(rig, ball).z, sinf(0.5f), 1e-4);
    }
}

static void a_tumbling_box_gains_tau_t_of_angular_momentum(Rig *rig) {
    rig_begin(rig, space());
    tp_body_def def = solid_def((Solid){tp_box(1, 2, 3), .turn = random_orientation(&rig->random)});
    def.torque = (tp_vec3){1, 0, 0};
    rig_add_def(rig, def);
    rig_step(rig, 2 * SECOND);
    assert_at_most(vec3_distance(rig_angular_momentum(rig), vec3(2, 0, 0)), 0.01);
}

static void an_applied_force_lasts_one_step_and_has_its_moment(Rig *rig) {
    rig_begin(rig, space());
    tp_body gone = rig_add(rig, tp_sphere(1), {9, 9, 9}),
            ball = add_forced(rig, TP_SPHERE, 0, ZERO, ZERO);
    tp_body_apply_torque(rig->world, gone, to_tp(Y_AXIS));
    tp_body_apply_force(rig->world, ball, (tp_vec3){120, 0, 0}, to_tp(ZERO));
    tp_world_remove_body(rig->world, gone);
    tp_world_def def = space();
    tp_world *copy = tp_world_create(&def);
    tp_world_copy(copy, rig->world);
    tp_world_destroy(rig->world);
    rig->world = copy;
    rig_step(rig, 10);
    assert_near(velocity_of(rig, ball).x, 120 * TICK / 2, 1e-5);
    assert_near(spin_of(rig, ball).z, 60 * TICK / 0.2f, 1e-4);
}

static void a_torque_rolls_a_ball_at_five_sevenths_tau_over_m_r(Rig *rig) {
    while (rig_next(rig)) {
        tp_world_def def = earth();
        def.iterations = (int)choose(rig, "iterations", 8, 64);
        rig_begin(rig, def);
        tp_body ball = add_forced(rig, TP_SPHERE, ROUGH, ZERO, vec3(0, 0, -1.4f));
        rig_step(rig, 2 * SECOND);
        assert_near(velocity_of(rig, ball).x, 2, 0.01);
    }
}

static void a_body_that_yields_to_a_small_force_or_torque_stays_awake(Rig *rig) {
    while (rig_next(rig)) {
        bool on_ice = choose_below(rig, "on ice", 2), turns = choose_below(rig, "torque", 2);
        tp_world_def def = on_ice ? earth() : space();
        def.sleep = true;
        rig_begin(rig, def);
        Vec3 size = vec3(0, on_ice ? 1e-3f : 1e-8f, 0);
        tp_body box =
            add_forced(rig, TP_BOX, 0, turns ? ZERO : vec3(size.y, 0, 0), turns ? size : ZERO);
        rig_step(rig, 3 * SECOND);
        assert_true(is_awake(rig, box));
    }
}

static void a_body_that_friction_holds_sleeps_until_it_is_pushed(Rig *rig) {
    while (rig_next(rig)) {
        rig_begin(rig, tp_world_def_default());
        float size = choose(rig, "N and N m", 1e-7f, 1e-3f, 3);
        tp_body box = add_forced(rig, TP_BOX, ROUGH, vec3(size, 0, 0), vec3(0, size, 0));
        rig_step(rig, 3 * SECOND);
        assert_false(is_awake(rig, box));
        assert_near(position_of(rig, box).x, 0, 1e-3);
        tp_body_apply_force(rig->world, box, (tp_vec3){0, 2 * (G + 60), 0},
                            to_tp(position_of(rig, box)));
        rig_step(rig, 1);
        assert_near(velocity_of(rig, box).y, 60 * TICK, 0.02);
    }
}

static void bad_forces_are_refused_and_huge_ones_are_held_to_the_top_speeds(Rig *rig) {
    rig_begin(rig, earth());
    tp_body wall = rig_add(rig, tp_box(1, 1, 1), {9, 0, 0}, .fixed = true);
    tp_body chip = rig_add(rig, tp_box(0.01f, 0.01f, 1), {0, 0.005f, 0}, .mass = TP_MIN_MASS,
                           .friction = ROUGH);
    const tp_vec3 bad = {NAN, 0, 0}, huge = {FLT_MAX, -FLT_MAX, FLT_MAX}, good = {1, 0, 0};
    assert_false(tp_body_apply_force(rig->world, wall, good, good));
    assert_false(tp_body_apply_torque(rig->world, (tp_body){0}, good));
    assert_false(tp_body_apply_force(rig->world, chip, bad, good));
    assert_false(tp_body_apply_force(rig->world, chip, good, bad));
    assert_false(tp_body_apply_torque(rig->world, chip, bad));
    for (int i = 0; i < 10; i++) {
        assert_true(tp_body_apply_force(rig->world, chip, huge, (tp_vec3){FLT_MAX, 0, 0}));
        assert_true(tp_body_apply_torque(rig->world, chip, huge));
        rig_step(rig, 1);
        assert_at_most(speed_of(rig, chip), 1.001f * TP_MAX_SPEED);
        assert_at_least(position_of(rig, chip).y, 0);
    }
    tp_body_def def = tp_body_def_default();
    def.torque = bad;
    assert_string_equal(tp_body_def_check(&def).field, "torque");
    def.force.x = 1001;
    assert_string_equal(tp_body_def_check(&def).field, "force");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        rig_test(a_free_body_gains_f_t_over_m_and_tau_t_over_i),
        rig_test(a_tumbling_box_gains_tau_t_of_angular_momentum),
        rig_test(an_applied_force_lasts_one_step_and_has_its_moment),
        rig_test(a_torque_rolls_a_ball_at_five_sevenths_tau_over_m_r),
        rig_test(a_body_that_yields_to_a_small_force_or_torque_stays_awake),
        rig_test(a_body_that_friction_holds_sleeps_until_it_is_pushed),
        rig_test(bad_forces_are_refused_and_huge_ones_are_held_to_the_top_speeds),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
