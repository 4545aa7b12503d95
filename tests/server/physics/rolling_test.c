// Rolling resistance.

#include "tests/server/physics/rig.h"

static tp_body add_resisting(Rig *rig, Solid solid, float resistance) {
    solid.friction = 1;
    tp_body_def def = solid_def(solid);
    def.rolling_resistance = resistance;
    return rig_add_def(rig, def);
}

static tp_body add_rolling_ball(Rig *rig, float radius, float speed, float resistance) {
    return add_resisting(rig,
                         (Solid){tp_sphere(radius),
                                 {0, radius, 0},
                                 .velocity = {speed, 0, 0},
                                 .spin = {0, 0, -speed / radius},
                                 .mass = 3},
                         resistance);
}

static void a_ball_slows_at_five_sevenths_c_g_stops_dead_and_sleeps(Rig *rig) {
    while (rig_next(rig)) {
        tp_world_def def = tp_world_def_default();
        const int second = def.steps_per_second = (int)choose(rig, "Hz", 30, 60, 240);
        def.iterations = (int)choose(rig, "iterations", 8, 40);
        float c = choose(rig, "coefficient", 0.02f, 0.3f), slowing = 5 * c * G / 7;
        rig_begin(rig, def);
        tp_body ball = add_rolling_ball(rig, choose(rig, "radius", 0.03f, 1), 2 * slowing, c);
        rig_step(rig, second / 2);
        float before = velocity_of(rig, ball).x;
        rig_step(rig, second);
        assert_near(before - velocity_of(rig, ball).x, slowing, 0.005f * slowing);
        rig_step(rig, second * 2 / 3);
        assert_at_most(speed_of(rig, ball), 1e-3);
        rig_step(rig, second);
        assert_false(is_awake(rig, ball));
        // It begins in the contact's second step, by when the ball has rolled on for one.
        assert_near(position_of(rig, ball).x, 2 * slowing * (1 + 1 / (float)second),
                    0.02f * slowing);
    }
}

static void a_ball_stays_on_a_slope_whose_tangent_is_below_c_and_rolls_down_any_other(Rig *rig) {
    while (rig_next(rig)) {
        const float c = 0.2f,
                    angle = atanf(c * choose(rig, "tangent over c", 0.5f, 0.95f, 1.05f, 2));
        tp_world_def def = earth();
        def.gravity = (tp_vec3){G * sinf(angle), -G * cosf(angle), 0};
        rig_begin(rig, def);
        tp_body ball = add_rolling_ball(rig, 0.2f, 0, c);
        rig_step(rig, SECOND);
        rig_recopy(rig);
        float x = position_of(rig, ball).x, speed = velocity_of(rig, ball).x;
        rig_step(rig, 5 * SECOND);
        float gain = 5 * (5 * G / 7) * (sinf(angle) - c * cosf(angle));
        if (gain > 0)
            assert_near(velocity_of(rig, ball).x - speed, gain, 0.02f * gain);
        else
            assert_near(position_of(rig, ball).x, x, 1e-4);
    }
}

static void a_carpet_slows_a_plain_ball_but_does_not_hold_up_a_box(Rig *rig) {
    rig_begin(rig, earth());
    add_resisting(rig, (Solid){tp_box(40, 2, 40), .fixed = true}, 0.9f);
    tp_body ball = rig_add(rig, tp_sphere(0.5f), {0, 1.5f, 0}, .velocity = {1, 0, 0},
                           .spin = {0, 5, -2}, .friction = 1);
    tp_body box = rig_add(rig, tp_box(1, 1, 1), {9, 1.71f, 0}, quat_from_axis_angle(Z_AXIS, 0.7f));
    rig_step(rig, 3 * SECOND);
    assert_at_most(speed_of(rig, ball) + vec3_length(spin_of(rig, ball)), 1e-3);
    assert_near(position_of(rig, box).y, 1.5, 2e-3);
}

static void a_ball_comes_to_rest_on_a_turntable_and_turns_with_it(Rig *rig) {
    rig_begin(rig, earth());
    rig_add(rig, tp_box(4, 2, 4), ZERO, .spin = Y_AXIS, .friction = 1, .kinematic = true);
    tp_body ball =
        add_resisting(rig, (Solid){tp_sphere(0.2f), {1, 1.2f, 0}, .velocity = {0, 0, -1}}, 0.3f);
    rig_step(rig, 2 * SECOND);
    assert_vec3_near(spin_of(rig, ball), Y_AXIS, 0.02);
}

static void a_coefficient_out_of_range_is_refused(Rig *rig) {
    while (rig_next(rig)) {
        tp_body_def def = tp_body_def_default();
        def.rolling_resistance = choose(rig, "coefficient", -0.1f, 1.1f, NAN);
        assert_string_equal(tp_body_def_check(&def).field, "rolling_resistance");
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        rig_test(a_ball_slows_at_five_sevenths_c_g_stops_dead_and_sleeps),
        rig_test(a_ball_stays_on_a_slope_whose_tangent_is_below_c_and_rolls_down_any_other),
        rig_test(a_carpet_slows_a_plain_ball_but_does_not_hold_up_a_box),
        rig_test(a_ball_comes_to_rest_on_a_turntable_and_turns_with_it),
        rig_test(a_coefficient_out_of_range_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
