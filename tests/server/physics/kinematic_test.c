// Bodies that move as they are told.

#include "tests/server/physics/rig.h"

static void it_keeps_its_velocity_and_spin_through_the_ground_and_its_own_kind(Rig *rig) {
    while (rig_next(rig)) {
        tp_world_def def = tp_world_def_default();
        def.steps_per_second = (int)choose(rig, "Hz", 30, 240);
        def.contact_events = true;
        rig_begin(rig, def);
        const Vec3 velocity = vec3(0.01f, -2, 0), axis = vec3(0.6f, 0, 0.8f);
        tp_body body = rig_add(rig, tp_box(1, 2, 3), {3000, 4, 0}, lying(), velocity,
                               vec3_scale(axis, 5), .kinematic = true);
        rig_add(rig, tp_box(1, 1, 1), {3000, 2, 0}, .fixed = true);
        rig_add(rig, tp_box(1, 1, 1), {3000, 1, 0}, .kinematic = true);
        for (int i = 0; i < 4 * def.steps_per_second; i++) {
            rig_step(rig, 1);
            size_t events;
            tp_world_contact_events(rig->world, &events);
            assert_int_equal(events, 0);
            assert_int_equal(tp_world_moved_bodies(rig->world, NULL, 0), 1);
        }
        assert_vec3_near(position_of(rig, body), vec3(3000.04f, -4, 0), 3e-4);
        assert_vec3_near(spin_of(rig, body), vec3_scale(axis, 5), 0);
        Quat turned = quat_mul(quat_from_axis_angle(axis, 20), lying());
        assert_at_most(angle_between(orientation_of(rig, body), turned), 1e-4);
        assert_near(rig_energy(rig), 0, 0);
    }
}

static void move_to_arrives_in_one_step_and_then_stands_still(Rig *rig) {
    rig_begin(rig, space());
    tp_shape shape = tp_box(1, 2, 3);
    shape.offset = (tp_vec3){1, 0.5f, 0};
    tp_body body = rig_add(rig, shape, ZERO, .kinematic = true);
    for (int i = 0; i < 100; i++) {
        Vec3 position = random_point(&rig->random, 3);
        Quat turn = random_orientation(&rig->random);
        for (int again = 0; again < 4; again++) {
            assert_true(tp_body_move_to(rig->world, body, to_tp(position), quat_to_tp(turn)));
            assert_at_most(vec3_length(spin_of(rig, body)), 1.0001f * PI * SECOND);
            rig_step(rig, 1);
            assert_vec3_near(position_of(rig, body), position, 1e-5);
            assert_at_most(angle_between(orientation_of(rig, body), turn), 1e-5);
        }
        assert_false(is_awake(rig, body));
    }
}

static void riders_sleep_while_it_stands_and_never_while_it_creeps(Rig *rig) {
    rig_begin(rig, tp_world_def_default());
    tp_body lift = rig_add(rig, tp_box(4, 1, 4), {0, 2, 0}, .friction = ROUGH, .kinematic = true);
    tp_body rider = rig_add(rig, tp_box(1, 1, 1), {0, 3, 0}, .friction = ROUGH);
    for (int trip = 0; trip < 2; trip++) {
        rig_step(rig, SECOND);
        assert_int_equal(tp_world_moved_bodies(rig->world, NULL, 0), 0);
        rig_drive(rig, lift, vec3(0, -1e-3f, 0), ZERO);
        rig_recopy(rig);
        for (int i = 0; i < 2 * SECOND; i++) {
            rig_step(rig, 1);
            assert_true(is_awake(rig, rider));
        }
        rig_drive(rig, lift, ZERO, ZERO);
    }
    assert_near(position_of(rig, rider).y, 2.996, 5e-4);
}

static void a_lift_carries_ten_tonnes_up_and_along(Rig *rig) {
    while (rig_next(rig)) {
        tp_world_def def = tp_world_def_default();
        def.steps_per_second = (int)choose(rig, "Hz", 30, 60, 240);
        rig_begin(rig, def);
        const Vec3 velocity = vec3(0.2f, choose(rig, "climb", 0.25f, 5), 0);
        tp_body lift = rig_add(rig, tp_box(8, 1, 8), ZERO, .velocity = velocity, .friction = ROUGH,
                               .kinematic = true);
        tp_body load = rig_add(rig, tp_box(2, 2, 2), {1, 1.5f, 0}, .velocity = velocity,
                               .mass = 1e4f, .friction = ROUGH);
        rig_step(rig, 4 * def.steps_per_second);
        assert_vec3_near(position_of(rig, lift), vec3_scale(velocity, 4), 1e-5);
        assert_vec3_near(position_of(rig, load), vec3_add_scaled(vec3(1, 1.5f, 0), velocity, 4),
                         2e-3);
    }
}

static void a_turntable_carries_a_crate_round(Rig *rig) {
    rig_begin(rig, tp_world_def_default());
    rig_add(rig, tp_box(6, 1, 6), ZERO, .spin = Y_AXIS, .friction = ROUGH, .kinematic = true);
    tp_body crate = rig_add(rig, tp_box(1, 1, 1), {2, 1, 0}, .velocity = {0, 0, -2}, .spin = Y_AXIS,
                            .friction = ROUGH);
    rig_step(rig, 6 * SECOND);
    assert_vec3_near(position_of(rig, crate), vec3(2 * cosf(6), 1, -2 * sinf(6)), 0.02);
}

static void a_thin_paddle_sends_a_sleeping_ball_off_at_one_plus_e_times_its_speed(Rig *rig) {
    while (rig_next(rig)) {
        tp_world_def def = space();
        def.sleep = true;
        rig_begin(rig, def);
        float speed = choose(rig, "speed", 3, 60, 450), e = choose(rig, "restitution", 0, 0.5f, 1);
        tp_body ball =
            rig_add(rig, shape_of_kind(choose_kind(rig), 0.04f), {1, 0, 0}, .restitution = e);
        tp_body paddle = rig_add(rig, tp_box(0.01f, 1, 1), ZERO, .kinematic = true);
        rig_step(rig, SECOND);
        assert_false(is_awake(rig, ball));
        rig_drive(rig, paddle, vec3(speed, 0, 0), ZERO);
        rig_step(rig, SECOND / 2);
        assert_near(velocity_of(rig, ball).x, (1 + e) * speed, 0.005f * speed);
        assert_near(position_of(rig, paddle).x, speed / 2, 1e-6f * speed);
        assert_at_least(position_of(rig, ball).x - position_of(rig, paddle).x, 0.02);
    }
}

static void a_swinging_bat_hits_a_ball_at_twice_the_speed_of_the_spot(Rig *rig) {
    while (rig_next(rig)) {
        rig_begin(rig, space());
        float spin = choose(rig, "spin", 5, 50, 150);
        Quat back = quat_from_axis_angle(Z_AXIS, -1);
        rig_add(rig, tp_box(3, 0.02f, 1), ZERO, back, .spin = {0, 0, spin}, .kinematic = true);
        tp_body ball = rig_add(rig, tp_sphere(0.03f), {1, 0.04f, 0}, .restitution = 1);
        rig_step(rig, (int)(SECOND / spin) + 2);
        assert_vec3_near(velocity_of(rig, ball), vec3(0, 2 * spin, 0), 0.02f * spin);
    }
}

static void a_ball_that_rebounds_meets_a_paddle_later_in_the_same_step(Rig *rig) {
    rig_begin(rig, space());
    rig_add(rig, tp_box(1, 9, 9), {3.6f, 0, 0}, .fixed = true);
    rig_add(rig, tp_box(0.2f, 9, 9), {-2.2f, 0, 0}, .velocity = {30, 0, 0}, .kinematic = true);
    tp_body ball = rig_add(rig, tp_sphere(0.1f), ZERO, .velocity = {600, 0, 0}, .restitution = 1);
    rig_step(rig, 1);
    // It turns at x = 3 after 5 ms, and meets the paddle when 6 - 600 t = 30 t - 2.
    const float time = 8.0f / 630;
    assert_near(velocity_of(rig, ball).x, 660, 0.5);
    assert_near(position_of(rig, ball).x, 6 - 600 * time + 660 * (TICK - time), 0.01);
}

static void a_ram_drives_a_crowd_before_it_whatever_the_budget(Rig *rig) {
    while (rig_next(rig)) {
        rig_begin(rig, space());
        float speed = choose(rig, "speed", 40, 200), pitch = choose(rig, "pitch", 0.5f, 0.6f);
        tp_body ram = rig_add(rig, tp_box(1, 200, 200), {-1, 0, 0}, .velocity = {speed, 0, 0},
                              .kinematic = true);
        enum { CROWD = 12 * 12 * 12 };
        tp_body crowd[CROWD];
        for (int i = 0; i < CROWD; i++) {
            const int x = i % 12, y = i / 12 % 12, z = i / 144;
            crowd[i] =
                rig_add(rig, tp_box(0.5f, 0.5f, 0.5f),
                        vec3_scale(vec3((float)x, (float)y, (float)z), pitch), .friction = ROUGH);
        }
        rig_step(rig, 12);
        assert_near(rig_momentum(rig).x / (float)CROWD, speed, 0.25f * speed);
        for (size_t i = 0; i < CROWD; i++)
            assert_at_least(position_of(rig, crowd[i]).x, position_of(rig, ram).x + 0.5f);
    }
}

static void a_fast_ball_does_not_pass_through_a_wall_that_comes_to_meet_it(Rig *rig) {
    while (rig_next(rig)) {
        rig_begin(rig, space());
        const float speed = choose(rig, "speed", 0.1f, 3), drift = choose(rig, "drift", 0, 5);
        rig_add(rig, tp_box(0.02f, 200, 200), {1, 0, 0}, .fixed = true);
        tp_body wall = rig_add(rig, tp_box(0.02f, 200, 200), {-1, 0, 0},
                               .velocity = {speed, drift, 0}, .kinematic = true);
        tp_body ball =
            rig_add(rig, tp_sphere(0.02f), ZERO, .velocity = {900, 30, 0}, .restitution = 1);
        for (int i = 0; i < SECOND / 4; i++) {
            rig_step(rig, 1);
            assert_between(position_of(rig, ball).x, position_of(rig, wall).x, 1);
        }
    }
}

static void a_hook_wakes_and_carries_what_hangs_from_it(Rig *rig) {
    while (rig_next(rig)) {
        rig_begin(rig, tp_world_def_default());
        tp_body hook = rig_add(rig, tp_sphere(0.1f), {0, 5, 0}, .kinematic = true);
        tp_body load = rig_add(rig, tp_sphere(0.1f), {0, 3, 0});
        tp_joint_def rope = tp_rope(hook, load, (tp_vec3){0, 5, 0}, (tp_vec3){0, 3, 0});
        tp_world_add_joint(rig->world, &rope);
        rig_step(rig, SECOND);
        assert_false(is_awake(rig, load));
        if (choose_below(rig, "placed", 2))
            rig_place(rig, hook, vec3(0, 4.98f, 0));
        else
            rig_drive(rig, hook, vec3(0, -0.01f, 0), ZERO);
        rig_step(rig, 2 * SECOND);
        assert_near(position_of(rig, load).y, 2.98, 1e-3);
    }
}

static void it_is_lost_at_the_edge_of_the_world(Rig *rig) {
    rig_begin(rig, space());
    tp_body body = rig_add(rig, tp_sphere(1), {TP_WORLD_EXTENT - 1, 0, 0}, .velocity = {100, 0, 0},
                           .kinematic = true);
    rig_step(rig, 1);
    size_t count;
    assert_true(same_body(tp_world_lost_bodies(rig->world, &count)->body, body));
    rig_step(rig, 1);
    assert_int_equal(tp_world_body_count(rig->world), 0);
}

static void a_world_that_is_never_stepped_can_pose_it(Rig *rig) {
    rig_begin(rig, space());
    tp_body body = rig_add(rig, tp_sphere(1), ZERO, .spin = Y_AXIS, .kinematic = true);
    tp_body_state state = {body, 0, {1, 2, 3}, {0, 0, 0, 1}, {4, 0, 0}, .awake = true};
    tp_world_pose(rig->world, &state, 1);
    assert_int_equal(tp_world_moved_bodies(rig->world, &state, 1), 1);
    assert_true(state.awake && state.position.z == 3 && state.velocity.x == 4);
    tp_world_pose(rig->world, NULL, 0);
    assert_int_equal(tp_world_moved_bodies(rig->world, NULL, 0), 0);
    assert_near(speed_of(rig, body), 0, 0);
}

static void it_needs_no_mass_and_cannot_be_static(Rig *rig) {
    (void)rig;
    tp_body_def def = tp_body_def_default();
    def.is_kinematic = true;
    def.mass = 0;
    assert_null(tp_body_def_check(&def).field);
    def.is_static = true;
    assert_string_equal(tp_body_def_check(&def).field, "is_kinematic");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        rig_test(it_keeps_its_velocity_and_spin_through_the_ground_and_its_own_kind),
        rig_test(move_to_arrives_in_one_step_and_then_stands_still),
        rig_test(riders_sleep_while_it_stands_and_never_while_it_creeps),
        rig_test(a_lift_carries_ten_tonnes_up_and_along),
        rig_test(a_turntable_carries_a_crate_round),
        rig_test(a_thin_paddle_sends_a_sleeping_ball_off_at_one_plus_e_times_its_speed),
        rig_test(a_swinging_bat_hits_a_ball_at_twice_the_speed_of_the_spot),
        rig_test(a_ball_that_rebounds_meets_a_paddle_later_in_the_same_step),
        rig_test(a_ram_drives_a_crowd_before_it_whatever_the_budget),
        rig_test(a_fast_ball_does_not_pass_through_a_wall_that_comes_to_meet_it),
        rig_test(a_hook_wakes_and_carries_what_hangs_from_it),
        rig_test(it_is_lost_at_the_edge_of_the_world),
        rig_test(a_world_that_is_never_stepped_can_pose_it),
        rig_test(it_needs_no_mass_and_cannot_be_static),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
