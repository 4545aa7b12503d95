// Bodies with locked axes.

#include "tests/server/physics/joint_rig.h"

enum { ALL_LOCKS = 63, UPRIGHT = TP_LOCK_TURN_X | TP_LOCK_TURN_Z };
enum { FLAT = TP_LOCK_Z | TP_LOCK_TURN_X | TP_LOCK_TURN_Y };

static tp_body add_locked(Rig *rig, int axes, Solid solid) {
    tp_body_def def = solid_def(solid);
    def.locked_axes = (uint32_t)axes;
    return rig_add_def(rig, def);
}

/// Zeroes the parts that the three lowest bits name.
static Vec3 without(Vec3 v, int bits) {
    return vec3(bits & 1 ? 0 : v.x, bits & 2 ? 0 : v.y, bits & 4 ? 0 : v.z);
}

static void every_combination_keeps_just_the_free_motion(Rig *rig) {
    while (rig_next(rig)) {
        int axes = choose_below(rig, "axes", ALL_LOCKS + 1);
        const Vec3 at = {100, -7, 3}, velocity = {1, 2, 3}, spin = {4, -5, 6};
        rig_begin(rig, air());
        tp_body ball = add_locked(
            rig, axes,
            (Solid){tp_sphere(0.5f), at, random_orientation(&rig->random), velocity, .spin = spin});
        assert_int_equal(tp_world_joint_count(rig->world), 0);
        rig_wait(rig, 1);
        assert_vec3_near(position_of(rig, ball), vec3_add(at, without(vec3(1, 2 - G / 2, 3), axes)),
                         1e-3);
        assert_vec3_near(velocity_of(rig, ball), without(vec3(1, 2 - G, 3), axes), 1e-3);
        assert_vec3_near(spin_of(rig, ball), without(spin, axes >> 3), 0.01);
    }
}

static void a_shot_moves_a_body_only_along_its_free_axes(Rig *rig) {
    while (rig_next(rig)) {
        int axes = choose_below(rig, "axes", ALL_LOCKS + 1);
        float bounce = choose(rig, "restitution", 0, 1);
        rig_begin(rig, space());
        tp_body box = add_locked(rig, axes, (Solid){tp_box(1, 1, 1), .mass = 6});  // I is 1
        tp_body shot = rig_add(rig, tp_sphere(0.1f), {-0.61f, 0.3f, 0.2f}, .velocity = {20, 0, 0},
                               .restitution = bounce);
        Vec3 move = without(vec3(1.0f / 6, 0, 0), axes);
        Vec3 turn = without(vec3(0, 0.2f, -0.3f), axes >> 3);
        float impulse = (1 + bounce) * 20 / (1 + move.x + vec3_dot(turn, turn));
        rig_step(rig, 1);
        assert_near(velocity_of(rig, shot).x, 20 - impulse, 0.4);
        assert_vec3_near(velocity_of(rig, box), vec3_scale(move, impulse), 0.15);
        assert_vec3_near(spin_of(rig, box), vec3_scale(turn, impulse), 0.4);
    }
}

static void a_tumbling_brick_gains_no_energy_from_its_locks(Rig *rig) {
    while (rig_next(rig)) {
        int turns = choose_below(rig, "locked turns", 7);
        rig_begin(rig, space());
        tp_body brick =
            add_locked(rig, turns << 3,
                       (Solid){tp_box(1, 0.5f, 0.2f), ZERO, random_orientation(&rig->random),
                               .spin = without(vec3(4, -5, 6), turns)});
        double energy = rig_energy(rig);
        rig_wait(rig, 10);
        assert_near(rig_energy(rig), energy, 0.03 * energy);
        assert_vec3_near(spin_of(rig, brick), without(spin_of(rig, brick), turns), 0.02);
    }
}

static void an_upright_capsule_slides_to_rest_and_sleeps(Rig *rig) {
    rig_begin(rig, tp_world_def_default());
    tp_body walker = add_locked(rig, UPRIGHT,
                                (Solid){tp_capsule(0.3f, 1.2f),
                                        {0, 0.9f, 0},
                                        .velocity = {3, 0, 4},
                                        .mass = 80,
                                        .friction = ROUGH});
    rig_wait(rig, 2);
    float distance = 25 / (2 * ROUGH * G);
    assert_vec3_near(position_of(rig, walker), vec3(0.6f * distance, 0.9f, 0.8f * distance), 0.02);
    assert_vec3_near(quat_rotate(orientation_of(rig, walker), Y_AXIS), Y_AXIS, 1e-3);
    assert_false(is_awake(rig, walker));
}

static void a_heap_of_flat_bodies_stays_in_its_plane(Rig *rig) {
    enum { COUNT = 30 };
    rig_begin(rig, earth());
    tp_body bodies[COUNT];
    for (int i = 0; i < COUNT; i++) {
        Vec3 at =
            vec3_add(vec3(0, 1 + 1.1f * (float)i, 0), without(random_point(&rig->random, 0.2f), 2));
        bodies[i] =
            add_locked(rig, FLAT, (Solid){shape_of_kind(i % 3, 0.5f), at, .friction = ROUGH});
    }
    float depths[COUNT];
    for (int i = 0; i < COUNT; i++) depths[i] = position_of(rig, bodies[i]).z;
    for (int tick = 0; tick < 4 * SECOND; tick++) {
        rig_step(rig, 1);
        for (int i = 0; i < COUNT; i++) {
            assert_near(position_of(rig, bodies[i]).z, depths[i], 5e-3);
            assert_vec3_near(quat_rotate(orientation_of(rig, bodies[i]), Z_AXIS), Z_AXIS, 0.02);
        }
    }
}

static void a_locked_shelf_bears_a_heavy_load(Rig *rig) {
    while (rig_next(rig)) {
        float mass = choose(rig, "mass", 1, 100), speed = choose(rig, "speed", 0, 10);
        rig_begin(rig, air());
        tp_body shelf = add_locked(rig, TP_LOCK_Y | UPRIGHT, (Solid){.shape = tp_box(3, 0.2f, 3)});
        tp_body load = rig_add(rig, tp_box(1, 1, 1), {0.8f, 0.6f, 0}, .velocity = {0, -speed, 0},
                               .mass = mass);
        rig_wait(rig, 1);
        assert_near(position_of(rig, shelf).y, 0, 1e-3);
        assert_near(position_of(rig, load).y, 0.6, 5e-3);
    }
}

static void a_body_that_is_placed_is_held_in_its_new_place(Rig *rig) {
    rig_begin(rig, air());
    tp_body box = add_locked(rig, ALL_LOCKS, (Solid){.shape = tp_box(1, 1, 1)});
    rig_step(rig, 5);
    assert_true(tp_body_set_pose(rig->world, box, XYZ(5, 6, 7), quat_to_tp(lying())));
    rig_wait(rig, 1);
    assert_vec3_near(position_of(rig, box), vec3(5, 6, 7), 1e-4);
    assert_at_most(angle_between(orientation_of(rig, box), lying()), 1e-4);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        rig_test(every_combination_keeps_just_the_free_motion),
        rig_test(a_shot_moves_a_body_only_along_its_free_axes),
        rig_test(a_tumbling_brick_gains_no_energy_from_its_locks),
        rig_test(an_upright_capsule_slides_to_rest_and_sleeps),
        rig_test(a_heap_of_flat_bodies_stays_in_its_plane),
        rig_test(a_locked_shelf_bears_a_heavy_load),
        rig_test(a_body_that_is_placed_is_held_in_its_new_place),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
