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
        rig_test(it_is_lost_at_the_edge_of_the_world),
        rig_test(a_world_that_is_never_stepped_can_pose_it),
        rig_test(it_needs_no_mass_and_cannot_be_static),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
