// Bodies that touch nothing.

#include "tests/server/physics/reference.h"

static void a_thrown_body_follows_its_parabola(Rig *rig) {
    while (rig_next(rig)) {
        tp_world_def world = space();
        world.gravity = (tp_vec3){1, -G, 0};
        rig_begin(rig, world);
        tp_body_def def = solid_def((Solid){.shape = shape_of_kind(choose_kind(rig), 1),
                                            {1, 2, 3},
                                            .velocity = {4, 30, -5},
                                            .spin = {1, 2, 3},
                                            .mass = choose(rig, "mass", TP_MIN_MASS, TP_MAX_MASS)});
        def.feels_gravity = choose_below(rig, "feels gravity", 2);
        def.acceleration.z = choose(rig, "own acceleration", 0, 21);
        tp_body body = rig_add_def(rig, def);
        rig_step(rig, 4 * SECOND);
        Vec3 a = vec3_add(from_tp(def.acceleration), def.feels_gravity ? vec3(1, -G, 0) : ZERO);
        assert_vec3_near(velocity_of(rig, body), vec3_add_scaled(vec3(4, 30, -5), a, 4), 1e-3);
        assert_vec3_near(position_of(rig, body), vec3_add_scaled(vec3(17, 122, -17), a, 8), 5e-3);
    }
}

/// v = v0 d^t, so the distance is v0 (d^t - 1) / ln d.
static void damping_keeps_its_fraction_of_each_velocity_per_second(Rig *rig) {
    while (rig_next(rig)) {
        tp_body_def def = solid_def((Solid){.shape = shape_of_kind(choose_kind(rig), 1),
                                            .velocity = {10, 0, 0},
                                            .spin = {0, 0, 1}});
        float linear = def.linear_damping = choose(rig, "linear", 0.99f, 0.5f, 0.01f);
        float angular = def.angular_damping = choose(rig, "angular", 0.8f, 0.1f);
        rig_begin(rig, space());
        tp_body body = rig_add_def(rig, def);
        rig_step(rig, 2 * SECOND);
        assert_near(velocity_of(rig, body).x / (10 * linear * linear), 1, 1e-3);
        assert_near(spin_of(rig, body).z / (angular * angular), 1, 1e-3);
        assert_near(position_of(rig, body).x, 10 * (linear * linear - 1) / logf(linear), 5e-3);
        assert_near(angle_between(orientation_of(rig, body), quat_identity()),
                    (angular * angular - 1) / logf(angular), 1e-3);
    }
}

static void a_damped_fall_levels_off_at_its_terminal_speed(Rig *rig) {
    rig_begin(rig, earth());
    tp_body_def def = solid_def((Solid){.shape = tp_sphere(1), {0, 500, 0}});
    def.linear_damping = 0.3f;
    tp_body body = rig_add_def(rig, def);
    rig_step(rig, 10 * SECOND);
    assert_near(velocity_of(rig, body).y, G / logf(0.3f), 0.01);
}

static void total_damping_stops_a_body_at_once(Rig *rig) {
    rig_begin(rig, space());
    tp_body_def def =
        solid_def((Solid){.shape = tp_box(1, 2, 3), .velocity = {9, 0, 0}, .spin = {1, 2, 3}});
    def.linear_damping = def.angular_damping = 0;
    tp_body body = rig_add_def(rig, def);
    rig_step(rig, 2);
    assert_vec3_near(position_of(rig, body), ZERO, 1e-6);
    assert_vec3_near(spin_of(rig, body), ZERO, 1e-6);
}

static void a_steady_spin_turns_by_its_rate_times_the_time(Rig *rig) {
    while (rig_next(rig)) {
        tp_shape shape = shape_of_kind(choose_kind(rig), 1);
        float spin = choose(rig, "spin", 0.01f, 3, 100, TP_MAX_SPIN);
        rig_begin(rig, space());
        tp_body body = rig_add(rig, shape, ZERO, .spin = {spin, 0, 0});
        rig_step(rig, SECOND / 2);
        assert_at_most(
            angle_between(orientation_of(rig, body), quat_from_axis_angle(X_AXIS, spin / 2)),
            1e-3f * spin / 2);
    }
}

static void no_speed_passes_the_limit(Rig *rig) {
    tp_world_def def = space();
    def.gravity.x = TP_MAX_ACCELERATION;
    rig_begin(rig, def);
    tp_body body = rig_add(rig, tp_sphere(1), {-3000, 0, 0});
    rig_step(rig, 3 * SECOND);
    assert_near(speed_of(rig, body), TP_MAX_SPEED, 0.01);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        rig_test(a_thrown_body_follows_its_parabola),
        rig_test(damping_keeps_its_fraction_of_each_velocity_per_second),
        rig_test(a_damped_fall_levels_off_at_its_terminal_speed),
        rig_test(total_damping_stops_a_body_at_once),
        rig_test(a_steady_spin_turns_by_its_rate_times_the_time),
        rig_test(no_speed_passes_the_limit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
