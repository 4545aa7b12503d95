// Setting a body's pose and velocities.

#include "tests/server/physics/rig.h"

static tp_body add_crate(Rig *rig, Vec3 at) {
    return rig_add(rig, tp_box(1, 1, 1), at, .friction = ROUGH);
}

static void a_body_flies_on_from_the_pose_and_at_the_velocities_that_it_is_given(Rig *rig) {
    rig_begin(rig, tp_world_def_default());
    tp_shape shape = tp_sphere(0.5f);
    shape.offset.x = 1;
    tp_body ball = rig_add(rig, shape, {0, 0.5f, 0});
    rig_add(rig, tp_box(1, 50, 9), {5, 0, 0}, .fixed = true);
    rig_step(rig, SECOND);
    assert_false(is_awake(rig, ball));
    assert_true(tp_body_set_pose(rig->world, ball, (tp_vec3){10, 20, 0}, quat_to_tp(lying())));
    tp_hit hit;
    assert_true(tp_world_cast_ray(rig->world, (tp_vec3){10, 30, 0}, (tp_vec3){0, -1, 0}, 99, &hit));
    assert_near(hit.distance, 8.5, 1e-3);
    rig_drive(rig, ball, vec3(3, 1, 0), Y_AXIS);
    rig_recopy(rig);
    rig_step(rig, SECOND);
    assert_vec3_near(position_of(rig, ball), vec3(13, 21 - G / 2, 0), 1e-3);
    assert_vec3_near(spin_of(rig, ball), Y_AXIS, 1e-4);
}

static void a_body_that_is_given_a_high_speed_hits_a_thin_wall(Rig *rig) {
    rig_begin(rig, space());
    tp_body ball = rig_add(rig, tp_sphere(0.05f), ZERO);
    rig_add(rig, tp_box(0.01f, 1, 1), {5, 0, 0}, .fixed = true);
    rig_step(rig, 1);
    rig_drive(rig, ball, vec3(TP_MAX_SPEED, 0, 0), ZERO);
    rig_step(rig, 2);
    assert_near(position_of(rig, ball).x, 4.945, 0.01);
}

static void what_rested_on_a_body_falls_when_that_is_put_elsewhere(Rig *rig) {
    while (rig_next(rig)) {
        int type = choose_below(rig, "type", 3), wait = choose_below(rig, "steps asleep", 2);
        rig_begin(rig, tp_world_def_default());
        tp_body base =
            rig_add(rig, tp_box(1, 1, 1), {0, 0.5f, 0}, .fixed = type == 1, .kinematic = type == 2);
        tp_body top = add_crate(rig, vec3(0, 1.5f, 0)),
                bystander = add_crate(rig, vec3(-5, 0.5f, 0));
        for (int i = 0; i < 3 * SECOND && is_awake(rig, top); i++) rig_step(rig, 1);
        rig_step(rig, wait);
        assert_false(is_awake(rig, top));
        rig_place(rig, base, vec3(5, 0.5f, 0));
        rig_step(rig, SECOND / 4);
        assert_near(position_of(rig, top).y, 1.5f - G / 32, 2e-3);
        assert_false(is_awake(rig, bystander));
    }
}

static void a_sleeper_is_pushed_out_of_a_body_that_is_put_into_it(Rig *rig) {
    while (rig_next(rig)) {
        int type = choose_below(rig, "type", 3);
        rig_begin(rig, tp_world_def_default());
        tp_body sleeper = add_crate(rig, vec3(0, 0.5f, 0));
        tp_body other = rig_add(rig, tp_box(1, 1, 1), {choose(rig, "from", 1.05f, 9), 0.5f, 0},
                                .fixed = type == 1, .kinematic = type == 2);
        rig_step(rig, SECOND);
        assert_false(is_awake(rig, sleeper));
        rig_place(rig, other, vec3(0.8f, 0.5f, 0));
        rig_step(rig, SECOND);
        assert_at_least(position_of(rig, other).x - position_of(rig, sleeper).x, 0.995);
    }
}

static void a_body_that_is_moved_from_under_a_load_does_not_jump(Rig *rig) {
    rig_begin(rig, earth());
    tp_body low = add_crate(rig, vec3(0, 0.5f, 0));
    rig_add(rig, tp_box(1, 1, 1), {0, 1.5f, 0}, .mass = 1000, .friction = ROUGH);
    rig_step(rig, SECOND);
    rig_place(rig, low, vec3(5, 0.5f, 0));
    for (int i = 0; i < 10; i++) {
        rig_step(rig, 1);
        assert_at_most(speed_of(rig, low), 0.01);
        assert_near(position_of(rig, low).y, 0.5, 5e-4);
    }
}

static void a_body_that_is_placed_is_listed_as_moved_once_by_the_next_step(Rig *rig) {
    while (rig_next(rig)) {
        bool fixed = choose_below(rig, "static", 2);
        rig_begin(rig, space());
        tp_body body = rig_add(rig, tp_box(1, 1, 1), ZERO, .fixed = fixed, .kinematic = !fixed);
        rig_place(rig, body, X_AXIS);
        rig_place(rig, body, Y_AXIS);
        rig_recopy(rig);
        rig_step(rig, 1);
        tp_body_state state;
        assert_int_equal(tp_world_moved_bodies(rig->world, &state, 1), 1);
        assert_true(same_body(state.body, body) && !state.awake && state.position.y == 1);
        rig_step(rig, 1);
        assert_int_equal(tp_world_moved_bodies(rig->world, NULL, 0), 0);
    }
}

static void locked_axes_are_held_where_the_body_is_put(Rig *rig) {
    rig_begin(rig, tp_world_def_default());
    tp_body_def def = solid_def((Solid){.shape = tp_box(1, 2, 3), {0, 5, 0}});
    def.locked_axes = TP_LOCK_Y | TP_LOCK_TURN_X | TP_LOCK_TURN_Z;
    tp_body body = rig_add_def(rig, def);
    rig_step(rig, SECOND);
    assert_true(tp_body_set_pose(rig->world, body, (tp_vec3){1, 8, 2}, quat_to_tp(lying())));
    rig_step(rig, SECOND);
    assert_vec3_near(position_of(rig, body), vec3(1, 8, 2), 1e-3);
    assert_at_most(angle_between(orientation_of(rig, body), lying()), 1e-3);
}

static void a_bad_state_or_handle_is_refused_and_changes_nothing(Rig *rig) {
    rig_begin(rig, space());
    tp_world *world = rig->world;
    tp_body crate = add_crate(rig, ZERO), gone = add_crate(rig, X_AXIS),
            wall = rig_add(rig, tp_sphere(1), {9, 0, 0}, .fixed = true),
            lift = rig_add(rig, tp_sphere(1), {0, 9, 0}, .kinematic = true);
    tp_world_remove_body(world, gone);
    const uint64_t hash = tp_world_hash(world);
    const tp_vec3 good = {1, 2, 3}, bad[] = {{NAN, 0, 0}, {0, 5000, 0}};
    const tp_quat upright = {0, 0, 0, 1};
    for (size_t i = 0; i < COUNT_OF(bad); i++) {
        assert_false(tp_body_set_pose(world, crate, bad[i], upright));
        assert_false(tp_body_set_velocity(world, crate, bad[i], good));
        assert_false(tp_body_set_velocity(world, lift, good, bad[i]));
        assert_false(tp_body_move_to(world, lift, bad[i], upright));
    }
    assert_false(tp_body_set_pose(world, crate, good, (tp_quat){0}));
    assert_false(tp_body_set_pose(world, gone, good, upright));
    assert_false(tp_body_set_velocity(world, gone, good, good));
    assert_false(tp_body_set_velocity(world, wall, good, good));
    assert_false(tp_body_move_to(world, crate, good, upright));
    assert_false(tp_body_move_to(world, lift, (tp_vec3){20, 9, 0}, upright));
    assert_false(tp_body_apply_impulse(world, lift, good, good));
    assert_false(tp_body_set_filter(world, gone, (tp_filter){0}));
    assert_int_equal(tp_world_hash(world), hash);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        rig_test(a_body_flies_on_from_the_pose_and_at_the_velocities_that_it_is_given),
        rig_test(a_body_that_is_given_a_high_speed_hits_a_thin_wall),
        rig_test(what_rested_on_a_body_falls_when_that_is_put_elsewhere),
        rig_test(a_sleeper_is_pushed_out_of_a_body_that_is_put_into_it),
        rig_test(a_body_that_is_moved_from_under_a_load_does_not_jump),
        rig_test(a_body_that_is_placed_is_listed_as_moved_once_by_the_next_step),
        rig_test(locked_axes_are_held_where_the_body_is_put),
        rig_test(a_bad_state_or_handle_is_refused_and_changes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
