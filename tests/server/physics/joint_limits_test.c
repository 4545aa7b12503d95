// The limits of hinges, sliders and ball joints.

#include "tests/server/physics/joint_rig.h"

static void a_limit_stops_a_joint_there_at_any_speed(Rig *rig) {
    while (rig_next(rig)) {
        int kind = choose_hinge_or_slider(rig);
        float speed = choose(rig, "speed", 12, -12, 300),
              reach = choose(rig, "reach", 0.01f, 1, 20);
        bool one_sided = choose_below(rig, "one-sided", 2);
        rig_begin(rig, choose_rate(rig, space()));
        tp_joint_def def = rig_add_wheel(rig, kind, speed);
        if (speed > 0 || !one_sided) def.high = reach;
        if (speed < 0 || !one_sided) def.low = -reach;
        tp_joint joint = rig_join(rig, def);
        for (int tick = 0; tick < 2 * rig_rate(rig); tick++) {
            rig_step(rig, 1);
            assert_at_most(fabsf(joint_state(rig, joint).position), reach + 2e-3f);
        }
        assert_near(joint_state(rig, joint).position, copysignf(reach, speed), 2e-3);
        assert_near(joint_state(rig, joint).speed, 0, 1e-3);
    }
}

static void a_joint_leaves_its_limit_freely_and_counts_its_turns(Rig *rig) {
    while (rig_next(rig)) {
        int kind = choose_hinge_or_slider(rig);
        float speed = choose(rig, "speed", 0.1f, -30, 900);
        rig_begin(rig, choose_rate(rig, space()));
        tp_joint_def def = rig_add_wheel(rig, kind, speed);
        *(speed > 0 ? &def.low : &def.high) = 0;
        tp_joint joint = rig_join(rig, def);
        rig_wait(rig, 1);
        assert_near(joint_state(rig, joint).speed, speed, 1e-3f * fabsf(speed));
        assert_near(joint_state(rig, joint).position, speed, 2e-3f * fabsf(speed));
    }
}

static void equal_limits_hold_both_ways(Rig *rig) {
    while (rig_next(rig)) {
        int kind = choose_hinge_or_slider(rig);
        float place = choose(rig, "place", 0, 0.5f), load = choose(rig, "load", 500, -500);
        rig_begin(rig, space());
        tp_joint_def def = rig_add_wheel(rig, kind, 3);
        def.low = def.high = place;
        tp_joint joint = rig_join(rig, def);
        for (int tick = 0; tick < SECOND; tick++) {
            tp_body_apply_force(rig->world, def.b, XYZ(0, 0, load), to_tp(position_of(rig, def.b)));
            tp_body_apply_torque(rig->world, def.b, XYZ(0, 0, load));
            rig_step(rig, 1);
        }
        assert_near(joint_state(rig, joint).position, place, 1e-3);
        assert_near(joint_state(rig, joint).force.z, -load, 2);
        assert_near(joint_state(rig, joint).torque.z, -load, 2);
    }
}

static void a_trapdoor_rests_on_its_limit(Rig *rig) {
    while (rig_next(rig)) {
        int kind = (int)choose(rig, "joint kind", TP_JOINT_HINGE, TP_JOINT_BALL);
        float mass = choose(rig, "mass", 0.01f, 1e4f);
        rig_begin(rig, choose_rate(rig, air()));
        tp_body door = rig_add(rig, tp_box(2, 0.1f, 1), X_AXIS, .mass = mass);
        tp_joint_def def = joint_of_kind(kind, WORLD, door, ZERO, ZERO);
        if (kind == TP_JOINT_BALL) def.axis = to_tp(X_AXIS);
        def.low = -0.6f;
        def.cone = 0.6f;
        tp_joint joint = rig_join(rig, def);
        rig_wait(rig, 2);
        assert_vec3_near(position_of(rig, door), vec3(cosf(0.6f), -sinf(0.6f), 0), 1e-3);
        assert_vec3_near(from_tp(joint_state(rig, joint).torque), vec3(0, 0, mass * G * cosf(0.6f)),
                         0.05f * mass);
    }
}

static void a_cone_holds_in_every_direction_and_gives_no_energy(Rig *rig) {
    while (rig_next(rig)) {
        float cone = choose(rig, "cone", 0, 0.05f, 1, 2.8f), way = choose(rig, "way", 0, 1, 4);
        float twist = choose(rig, "twist", 0, 5);
        rig_begin(rig, space());
        tp_body limb =
            rig_add(rig, tp_capsule(0.2f, 1), ZERO, .spin = {8 * cosf(way), twist, 8 * sinf(way)});
        tp_joint_def def = tp_ball(WORLD, limb, ORIGIN);
        def.cone = cone;
        rig_join(rig, def);
        double energy = rig_energy(rig);
        float widest = 0;
        for (int tick = 0; tick < 2 * SECOND; tick++) {
            rig_step(rig, 1);
            Vec3 axis = quat_rotate(orientation_of(rig, limb), Y_AXIS);
            widest = float_max(widest, atan2f(hypotf(axis.x, axis.z), axis.y));
            assert_at_most(rig_energy(rig), 1.01 * energy);
        }
        assert_at_most(widest, cone + 0.01f);
        if (twist == 0) assert_at_least(widest, cone - 0.01f);
    }
}

static void a_ball_joint_twists_only_as_far_as_its_limits(Rig *rig) {
    while (rig_next(rig)) {
        float spin = choose(rig, "spin", 4, -4, 100), swing = choose(rig, "swing", 0, 1);
        Quat turned = quat_from_axis_angle(X_AXIS, swing);
        rig_begin(rig, space());
        tp_body ball =
            rig_add(rig, tp_sphere(0.5f), ZERO,
                    .spin = quat_rotate(quat_from_axis_angle(X_AXIS, swing / 2), vec3(0, spin, 0)));
        tp_joint_def def = tp_ball(WORLD, ball, ORIGIN);
        def.turned = quat_to_tp(turned);
        def.low = -0.3f;
        def.high = 2;
        def.cone = 2.4f;  // at a swing of half a turn, twist has no meaning
        tp_joint joint = rig_join(rig, def);
        float furthest = 0;
        for (int tick = 0; tick < SECOND; tick++) {
            rig_step(rig, 1);
            Quat q = quat_mul(orientation_of(rig, ball), turned);
            float twist = 2 * atanf(q.y / q.w);
            assert_near(joint_state(rig, joint).position, twist, 1e-3);
            assert_between(twist, -0.31, 2.01);
            furthest = float_max(furthest, fabsf(twist));
        }
        assert_near(furthest, spin > 0 ? 2 : 0.3, 0.01);
    }
}

static void a_hinge_may_begin_some_turns_in(Rig *rig) {
    rig_begin(rig, space());
    tp_joint_def def = rig_add_wheel(rig, TP_JOINT_HINGE, -10);
    def.turned = quat_to_tp(quat_from_axis_angle(Z_AXIS, 1));
    def.turns = 2;
    def.low = 0;
    tp_joint joint = rig_join(rig, def);
    assert_near(joint_state(rig, joint).position, 1 + 4 * PI, 1e-4);
    rig_wait(rig, 2);
    assert_near(joint_state(rig, joint).position, 0, 1e-3);
    assert_at_most(angle_between(orientation_of(rig, def.b), quat_from_axis_angle(Z_AXIS, -1)),
                   1e-3);
}

/// In a taut chain, a speed that closed the gaps would become a far greater one sideways.
static void ropes_that_are_overrun_and_bear_nothing_close_without_a_kick(Rig *rig) {
    enum { BEADS = 5 };
    while (rig_next(rig)) {
        const float overrun = choose(rig, "overrun", 0.0005f, 0.002f);
        rig_begin(rig, space());
        tp_joint ropes[BEADS + 1];
        tp_body beads[BEADS], last = WORLD;
        Vec3 from = ZERO;
        for (int i = 0; i <= BEADS; i++) {
            Vec3 to = vec3((float)i + 1, -0.05f * (float)((i + 1) * (BEADS - i)), 0);
            if (i < BEADS) beads[i] = rig_add(rig, tp_sphere(0.1f), to);
            tp_joint_def def = i < BEADS ? joint_of_kind(TP_JOINT_ROPE, last, beads[i], from, to)
                                         : joint_of_kind(TP_JOINT_ROPE, WORLD, last, to, from);
            def.length = vec3_distance(from, to) - overrun;
            ropes[i] = rig_join(rig, def);
            last = i < BEADS ? beads[i] : last;
            from = to;
        }
        rig_wait(rig, 0.25f);
        assert_at_most(worst_error(rig, ropes, BEADS + 1), 1e-4);
        for (int i = 0; i < BEADS; i++) assert_at_most(speed_of(rig, beads[i]), 0.05);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        rig_test(a_limit_stops_a_joint_there_at_any_speed),
        rig_test(a_joint_leaves_its_limit_freely_and_counts_its_turns),
        rig_test(equal_limits_hold_both_ways),
        rig_test(a_trapdoor_rests_on_its_limit),
        rig_test(a_cone_holds_in_every_direction_and_gives_no_energy),
        rig_test(a_ball_joint_twists_only_as_far_as_its_limits),
        rig_test(a_hinge_may_begin_some_turns_in),
        rig_test(ropes_that_are_overrun_and_bear_nothing_close_without_a_kick),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
