// Each kind of joint moves as its closed form says, and reports what it bears.

#include "tests/server/physics/joint_rig.h"

/// Over the first three that the body swings back through the plane at `x`.
static float measure_period(Rig *rig, tp_body body, float x) {
    float first = 0, last = 0, before = position_of(rig, body).x - x;
    for (int tick = 0, crossings = 0; crossings < 4; tick++) {
        assert_at_most(tick, 30 * rig_rate(rig));
        rig_step(rig, 1);
        float now = position_of(rig, body).x - x;
        if (before > 0 && now <= 0) {
            last = ((float)tick + before / (before - now)) / (float)rig_rate(rig);
            if (crossings++ == 0) first = last;
        }
        before = now;
    }
    return (last - first) / 3;
}

/// A pendulum's period over that of its small swings, by the arithmetic-geometric mean.
static float period_factor(float amplitude) {
    float a = 1, b = cosf(amplitude / 2);
    for (int i = 0; i < 5; i++) {
        float mean = (a + b) / 2;
        b = sqrtf(a * b);
        a = mean;
    }
    return 1 / a;
}

static void swing_pendulum(Rig *rig, Vec3 pivot, float tolerance) {
    int kind =
        (int)choose(rig, "joint kind", TP_JOINT_BALL, TP_JOINT_HINGE, TP_JOINT_ROD, TP_JOINT_ROPE);
    const float amplitude = choose(rig, "amplitude", 0.2f, 1.4f), length = 2, radius = 0.5f;
    Vec3 at = vec3_add_scaled(pivot, vec3(sinf(amplitude), -cosf(amplitude), 0), length);
    tp_body bob = rig_add(rig, tp_sphere(radius), at);
    tp_joint joint = rig_join(rig, joint_of_kind(kind, WORLD, bob, pivot, at));
    float inertia = length * length + (kind < TP_JOINT_ROD ? 0.4f * radius * radius : 0);
    float period = 2 * PI * sqrtf(inertia / (G * length)) * period_factor(amplitude);
    assert_near(measure_period(rig, bob, pivot.x), period, tolerance * period);
    assert_at_most(joint_state(rig, joint).error, 1e-3);
    assert_near(vec3_distance(position_of(rig, bob), pivot), length, 2e-3);
}

static void a_pendulum_has_its_period_at_any_rate_and_far_from_the_origin(Rig *rig) {
    while (rig_next(rig)) {
        rig_begin(rig, choose_rate(rig, air()));
        float far = choose(rig, "distance", 0, 3900);
        swing_pendulum(rig, vec3(far, far, -far), 0.002f);
    }
}

static void a_pendulum_has_its_period_with_one_iteration(Rig *rig) {
    while (rig_next(rig)) {
        tp_world_def def = air();
        def.iterations = 1;
        rig_begin(rig, def);
        swing_pendulum(rig, ZERO, 0.005f);
    }
}

static void a_conical_pendulum_keeps_its_height_and_its_tension(Rig *rig) {
    while (rig_next(rig)) {
        int kind = (int)choose(rig, "joint kind", TP_JOINT_ROD, TP_JOINT_ROPE);
        float lean = choose(rig, "lean", 0.3f, 1.4f), spin = sqrtf(G / cosf(lean));
        rig_begin(rig, choose_rate(rig, air()));
        Vec3 at = {sinf(lean), -cosf(lean), 0};
        tp_body bob = rig_add(rig, tp_sphere(0.1f), at, .velocity = {0, 0, spin * at.x}, .mass = 3);
        tp_joint joint = rig_join(rig, joint_of_kind(kind, WORLD, bob, ZERO, at));
        rig_wait(rig, 5);
        float tension = 3 * G / cosf(lean);
        assert_near(position_of(rig, bob).y, at.y, 0.005);
        assert_near(vec3_length(from_tp(joint_state(rig, joint).force)), tension, 0.01f * tension);
    }
}

static void a_gyroscope_on_a_ball_joint_precesses(Rig *rig) {
    const float spin = 100, arm = 0.3f, rate = G * arm / (0.4f * 0.5f * 0.5f * spin);
    rig_begin(rig, air());
    tp_body rotor = rig_add(rig, tp_sphere(0.5f), {arm, 0, 0}, .velocity = {0, 0, -rate * arm},
                            .spin = {spin, rate, 0});
    rig_join(rig, tp_ball(WORLD, rotor, ORIGIN));
    rig_wait(rig, 5);
    assert_vec3_near(position_of(rig, rotor), vec3(arm * cosf(5 * rate), 0, -arm * sinf(5 * rate)),
                     0.01);
}

static void a_slider_runs_down_a_slope_without_turning(Rig *rig) {
    while (rig_next(rig)) {
        float slope = choose(rig, "slope", 0.1f, 1, 2.5f);
        Vec3 down = {cosf(slope), -sinf(slope), 0};
        rig_begin(rig, choose_rate(rig, air()));
        tp_body box = rig_add(rig, tp_box(1, 0.4f, 0.2f), {0, 0, 0.7f}, .mass = 2);
        tp_joint joint = rig_join(rig, tp_slider(WORLD, box, ORIGIN, to_tp(vec3_scale(down, 7))));
        rig_wait(rig, 2);
        tp_joint_state state = joint_state(rig, joint);
        float speed = 2 * G * sinf(slope);
        assert_near(state.speed, speed, 0.002f * speed);
        assert_near(state.position, speed, 0.005f * speed);
        assert_vec3_near(from_tp(state.axis), down, 1e-5);
        assert_vec3_near(from_tp(state.force),
                         vec3_scale(vec3(sinf(slope), cosf(slope), 0), 2 * G * cosf(slope)), 0.05);
        assert_at_most(angle_between(orientation_of(rig, box), quat_identity()), 1e-3);
    }
}

static void a_bead_flies_out_along_a_spinning_rail(Rig *rig) {
    while (rig_next(rig)) {
        rig_begin(rig, choose_rate(rig, space()));
        bool kinematic = choose_below(rig, "kinematic", 2);
        tp_body hub = rig_add(rig, tp_sphere(2), ZERO, .spin = {0, 2, 0}, .mass = 1e6f,
                              .kinematic = kinematic);
        tp_body bead =
            rig_add(rig, tp_sphere(0.1f), {1, 0, 0}, .velocity = {0, 0, -2}, .spin = {0, 2, 0});
        tp_joint joint = rig_join(rig, tp_slider(hub, bead, XYZ(1, 0, 0), XYZ(1, 0, 0)));
        rig_wait(rig, 1);
        assert_near(joint_state(rig, joint).position, coshf(2) - 1, 0.03);
        assert_near(joint_state(rig, joint).speed, 2 * sinhf(2), 0.07);
    }
}

static void a_welded_pair_takes_a_blow_as_one_body(Rig *rig) {
    while (rig_next(rig)) {
        rig_begin(rig, choose_rate(rig, space()));
        float mass = choose(rig, "mass", 1, 1000), total = 1 + mass, centre = 2 * mass / total;
        tp_body a = rig_add(rig, tp_sphere(0.5f), ZERO);
        tp_body b = rig_add(rig, tp_sphere(0.5f), {2, 0, 0}, .mass = mass);
        rig_join(rig, tp_weld(a, b, XYZ(1, 0, 0)));
        rig_push(rig, a, vec3(0, 3, 0), ZERO);
        rig_wait(rig, 2);
        float spin = -3 * centre / (0.1f * total + 4 * mass / total);
        assert_vec3_near(spin_of(rig, a), vec3(0, 0, spin), -0.005f * spin);
        assert_vec3_near(spin_of(rig, b), vec3(0, 0, spin), -0.005f * spin);
        assert_at_most(angle_between(orientation_of(rig, a), orientation_of(rig, b)), 1e-3);
        assert_vec3_near(rig_momentum(rig), vec3(0, 3, 0), 3e-3);
    }
}

static void a_cantilever_reports_its_shear_and_its_moment(Rig *rig) {
    while (rig_next(rig)) {
        enum { LINKS = 10 };
        rig_begin(rig, choose_rate(rig, air()));
        tp_body last =
            choose_below(rig, "on a static body", 2)
                ? rig_add(rig, tp_box(1, 1, 1), {-1, 0, 0}, .turn = lying(), .fixed = true)
                : WORLD;
        tp_joint joints[LINKS];
        for (int i = 0; i < LINKS; i++) {
            tp_body link = rig_add(rig, tp_box(1, 0.2f, 0.2f), {(float)i + 0.5f, 0, 0}, .mass = 2);
            joints[i] = rig_join(rig, tp_weld(last, link, XYZ((float)i, 0, 0)));
            last = link;
        }
        rig_wait(rig, 1);
        assert_near(position_of(rig, last).y, 0, 1e-3);
        for (int i = 0; i < LINKS; i++) {
            tp_joint_state state = joint_state(rig, joints[i]);
            float beyond = (float)(LINKS - i), weight = 2 * G * beyond;
            assert_vec3_near(from_tp(state.force), vec3(0, weight, 0), 0.005f * weight);
            assert_vec3_near(from_tp(state.torque), vec3(0, 0, weight * beyond / 2),
                             0.005f * weight * beyond);
            assert_vec3_near(from_tp(state.anchor_b), vec3((float)i, 0, 0), 1e-3);
        }
    }
}

static void a_rod_pushes_and_a_rope_goes_slack(Rig *rig) {
    rig_begin(rig, air());
    tp_body propped = rig_add(rig, tp_sphere(0.1f), {0, 1, 0});
    tp_body tied = rig_add(rig, tp_sphere(0.1f), {5, 1, 0});
    tp_joint rod = rig_join(rig, tp_rod(WORLD, propped, ORIGIN, XYZ(0, 1, 0)));
    tp_joint rope = rig_join(rig, tp_rope(WORLD, tied, XYZ(5, 0, 0), XYZ(5, 1, 0)));
    rig_wait(rig, 0.4f);
    assert_near(position_of(rig, propped).y, 1, 1e-4);
    assert_vec3_near(from_tp(joint_state(rig, rod).force), vec3(0, G, 0), 0.01);
    assert_near(velocity_of(rig, tied).y, -0.4f * G, 1e-3);
    assert_near(joint_state(rig, rope).speed, -0.4f * G, 1e-3);
    assert_vec3_near(from_tp(joint_state(rig, rope).force), ZERO, 0);
    for (int tick = 0; tick < SECOND; tick++) {
        rig_step(rig, 1);
        assert_at_least(position_of(rig, tied).y, -1.001);
    }
    assert_near(position_of(rig, tied).y, -1, 1e-3);
    assert_vec3_near(from_tp(joint_state(rig, rope).force), vec3(0, G, 0), 0.01);
}

static void a_rope_that_snaps_taut_shares_the_momentum(Rig *rig) {
    while (rig_next(rig)) {
        rig_begin(rig, choose_rate(rig, space()));
        float speed = choose(rig, "speed", 2, 200), mass = choose(rig, "mass", 1, 1000);
        tp_body a = rig_add(rig, tp_sphere(0.1f), ZERO);
        tp_body b = rig_add(rig, tp_sphere(0.1f), X_AXIS, .velocity = {speed, 0, 0}, .mass = mass);
        tp_joint_def def = tp_rope(a, b, ORIGIN, XYZ(1, 0, 0));
        def.length = 2;
        tp_joint rope = rig_join(rig, def);
        rig_wait(rig, 1);
        assert_near(velocity_of(rig, a).x, speed * mass / (1 + mass), 0.002f * speed);
        assert_near(velocity_of(rig, b).x, speed * mass / (1 + mass), 0.002f * speed);
        assert_at_most(joint_state(rig, rope).error, 1e-3);
    }
}

static void a_spring_has_its_period_and_keeps_its_energy(Rig *rig) {
    while (rig_next(rig)) {
        rig_begin(rig, choose_rate(rig, space()));
        float stiffness = choose(rig, "stiffness", 5, 300);
        tp_body a = rig_add(rig, tp_sphere(0.1f), {-3, 0, 0}, .mass = 3);
        tp_body b = rig_add(rig, tp_sphere(0.1f), X_AXIS);
        tp_joint_def def = tp_spring(a, b, XYZ(-3, 0, 0), XYZ(1, 0, 0), stiffness);
        def.length = 3;
        rig_join(rig, def);
        assert_near(tp_world_totals(rig->world).spring_energy, stiffness / 2, 1e-3);
        float period = 2 * PI * sqrtf(0.75f / stiffness);
        assert_near(measure_period(rig, b, 0.25f), period, 0.003f * period);
        assert_near(rig_ledger(rig), stiffness / 2, 0.01f * stiffness);
    }
}

static void a_spring_of_no_length_gives_an_ellipse(Rig *rig) {
    rig_begin(rig, space());
    tp_body bob = rig_add(rig, tp_sphere(0.1f), X_AXIS, .velocity = {0, 1, 0});
    tp_joint_def def = tp_spring(WORLD, bob, ORIGIN, XYZ(1, 0, 0), 4);
    def.length = 0;
    rig_join(rig, def);
    rig_wait(rig, 5);
    assert_vec3_near(position_of(rig, bob), vec3(cosf(10), 0.5f * sinf(10), 0), 0.01);
}

static void a_damped_spring_of_any_stiffness_settles_by_hookes_law(Rig *rig) {
    while (rig_next(rig)) {
        rig_begin(rig, choose_rate(rig, air()));
        float stiffness = choose(rig, "stiffness", 50, 1e4f, 1e8f, 1e12f);
        tp_body bob = rig_add(rig, tp_sphere(0.1f), {0, -1, 0}, .mass = 2);
        tp_joint_def def = tp_spring(WORLD, bob, ORIGIN, XYZ(0, -1, 0), stiffness);
        def.damping = 20;
        tp_joint joint = rig_join(rig, def);
        rig_wait(rig, 3);
        assert_near(joint_state(rig, joint).position, 1 + 2 * G / stiffness, 1e-4);
        assert_near(joint_state(rig, joint).force.y, 2 * G, 0.2);
    }
}

static void a_joint_that_begins_apart_reports_that_and_closes(Rig *rig) {
    while (rig_next(rig)) {
        int kind = choose_below(rig, "joint kind", TP_JOINT_WELD + 1);
        rig_begin(rig, space());
        tp_body box = rig_add(rig, tp_box(1, 1, 1), ZERO);
        tp_joint_def def = joint_of_kind(kind, WORLD, box, ZERO, ZERO);
        def.anchor_a.x = 0.1f;
        def.turned = quat_to_tp(quat_from_axis_angle(X_AXIS, 0.2f));
        tp_joint joint = rig_join(rig, def);
        assert_near(joint_state(rig, joint).error, 0.1, 1e-5);
        assert_near(joint_state(rig, joint).angle_error, kind == TP_JOINT_BALL ? 0 : 0.2, 1e-5);
        rig_wait(rig, 1);
        assert_at_most(joint_state(rig, joint).error, 1e-4);
        assert_at_most(joint_state(rig, joint).angle_error, 1e-4);
        assert_at_most(rig_energy(rig), 1e-4);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        rig_test(a_pendulum_has_its_period_at_any_rate_and_far_from_the_origin),
        rig_test(a_pendulum_has_its_period_with_one_iteration),
        rig_test(a_conical_pendulum_keeps_its_height_and_its_tension),
        rig_test(a_gyroscope_on_a_ball_joint_precesses),
        rig_test(a_slider_runs_down_a_slope_without_turning),
        rig_test(a_bead_flies_out_along_a_spinning_rail),
        rig_test(a_welded_pair_takes_a_blow_as_one_body),
        rig_test(a_cantilever_reports_its_shear_and_its_moment),
        rig_test(a_rod_pushes_and_a_rope_goes_slack),
        rig_test(a_rope_that_snaps_taut_shares_the_momentum),
        rig_test(a_spring_has_its_period_and_keeps_its_energy),
        rig_test(a_spring_of_no_length_gives_an_ellipse),
        rig_test(a_damped_spring_of_any_stiffness_settles_by_hookes_law),
        rig_test(a_joint_that_begins_apart_reports_that_and_closes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
