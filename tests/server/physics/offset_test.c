// A body whose origin is not its centre of mass.

#include "tests/server/physics/rig.h"

static tp_shape moved(tp_shape shape, Vec3 offset) {
    shape.offset = to_tp(offset);
    return shape;
}

static void a_body_with_its_origin_at_its_feet_rests_at_height_zero(Rig *rig) {
    rig_begin(rig, earth());
    tp_body body = rig_add(rig, moved(tp_box(1, 2, 1), Y_AXIS), {3, 1, 0}, .mass = 5);
    assert_near(tp_world_totals(rig->world).potential_energy, 5 * G * 2, 1e-3);
    rig_step(rig, 2 * SECOND);
    assert_at_most(vec3_distance(position_of(rig, body), vec3(3, 0, 0)), 1e-3);
}

static void the_origin_circles_the_centre_of_mass_which_flies_straight(Rig *rig) {
    rig_begin(rig, space());
    tp_body body = rig_add(rig, moved(tp_sphere(0.5f), vec3(2, 0, 0)), ZERO, .velocity = Z_AXIS,
                           .spin = Z_AXIS);
    rig_step(rig, SECOND);
    assert_at_most(vec3_distance(position_of(rig, body), vec3(2 - 2 * cosf(1), -2 * sinf(1), 1)),
                   1e-4);
    assert_at_most(vec3_distance(velocity_of(rig, body), Z_AXIS), 1e-6);
}

static void an_impulse_turns_a_body_about_its_centre_of_mass(Rig *rig) {
    rig_begin(rig, space());
    tp_body body = rig_add(rig, moved(tp_sphere(1), Y_AXIS), ZERO);
    rig_push(rig, body, X_AXIS, Y_AXIS);
    assert_at_most(vec3_length(spin_of(rig, body)), 1e-6);
    rig_push(rig, body, X_AXIS, ZERO);
    assert_near(spin_of(rig, body).z, 1 / 0.4f, 1e-5);
}

static void queries_and_poses_place_the_shape_by_its_offset(Rig *rig) {
    rig_begin(rig, space());
    const tp_quat half_turn = {0, 0, 1, 0};
    tp_body body = rig_add(rig, moved(tp_sphere(1), vec3(5, 0, 0)), ZERO);
    tp_hit hit;
    assert_true(tp_world_cast_ray(rig->world, to_tp(ZERO), to_tp(X_AXIS), 10, &hit));
    assert_near(hit.distance, 4, 1e-3);

    tp_body_state state = {.body = body, .position = {1, 0, 0}, .orientation = half_turn};
    tp_world_pose(rig->world, &state, 1);
    assert_at_most(vec3_distance(position_of(rig, body), X_AXIS), 1e-5);
    assert_int_equal(tp_world_overlap(rig->world, tp_sphere(1), to_tp(ZERO), half_turn, NULL, 0),
                     0);
    assert_int_equal(tp_world_overlap(rig->world, moved(tp_sphere(1), vec3(4, 0, 0)), to_tp(ZERO),
                                      half_turn, NULL, 0),
                     1);
}

static void the_offset_is_checked_and_the_centre_must_be_in_the_world(Rig *rig) {
    while (rig_next(rig)) {
        tp_body_def def = tp_body_def_default();
        def.shape.offset.x = choose(rig, "offset", NAN, -201, INFINITY);
        assert_string_equal(tp_body_def_check(&def).field, "offset");
        def.shape.offset.x = 2;
        def.position.x = TP_WORLD_EXTENT - 1;
        assert_string_equal(tp_body_def_check(&def).field, "position");
        def.position.x = -TP_WORLD_EXTENT - 1;
        assert_null(tp_body_def_check(&def).field);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        rig_test(a_body_with_its_origin_at_its_feet_rests_at_height_zero),
        rig_test(the_origin_circles_the_centre_of_mass_which_flies_straight),
        rig_test(an_impulse_turns_a_body_about_its_centre_of_mass),
        rig_test(queries_and_poses_place_the_shape_by_its_offset),
        rig_test(the_offset_is_checked_and_the_centre_must_be_in_the_world),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
