// What does not touch does not collide.

#include "tests/server/physics/reference.h"

static void a_near_miss_touches_nothing(Rig *rig) {
    while (rig_next(rig)) {
        Solid post = {.shape = random_shape(&rig->random, choose_kind(rig), 0.2f, 2)};
        Solid shot = {.shape = random_shape(&rig->random, choose_kind(rig), 0.2f, 2)};
        float speed = choose(rig, "speed", 1, 20, 900),
              clearance = choose(rig, "clearance", 2e-3f, 0.05f);
        post.fixed = choose_below(rig, "fixed", 2);
        choose_below(rig, "trial", 5);
        post.turn = random_orientation(&rig->random);
        shot.turn = random_orientation(&rig->random);
        shot.at = vec3(-4 - random_between(&rig->random, 0, speed * TICK),
                       reach_along(post, Y_AXIS) + reach_along(shot, Y_AXIS) + clearance, 0);
        shot.velocity = vec3(speed, 0, 0);
        rig_begin(rig, space());
        tp_body a = rig_add_solid(rig, post), b = rig_add_solid(rig, shot);
        rig_step(rig, (int)(8 / speed * SECOND) + 3);
        assert_vec3_near(velocity_of(rig, b), shot.velocity, 1e-5f * speed);
        assert_at_most(speed_of(rig, a), 0);
    }
}

static void a_spinning_plank_misses_what_is_just_out_of_reach(Rig *rig) {
    while (rig_next(rig)) {
        tp_shape plank =
            choose_below(rig, "round", 2) ? tp_capsule(0.05f, 3.9f) : tp_box(0.1f, 4, 0.3f);
        tp_shape shape = shape_of_kind(choose_kind(rig), 0.2f);
        float spin = choose(rig, "spin", 3, 30, 300);
        rig_begin(rig, space());
        tp_body blade = rig_add(rig, plank, ZERO, .spin = {0, 0, spin});
        tp_body beyond = rig_add(rig, shape, {2.11f, 0, 0}),
                beside = rig_add(rig, shape, {1, 1, 0.26f});
        rig_step(rig, SECOND);
        assert_at_most(speed_of(rig, beyond), 0);
        assert_at_most(speed_of(rig, beside), 0);
        assert_near(spin_of(rig, blade).z, spin, 1e-3f * spin);
    }
}

static void a_shot_passes_through_a_hole_that_it_only_just_fits(Rig *rig) {
    while (rig_next(rig)) {
        tp_shape shape = shape_of_kind(choose_kind(rig), 0.4f);
        float speed = choose(rig, "speed", 2, 30, 500),
              side = 0.7f + choose(rig, "clearance", 0, 2e-3f);
        rig_begin(rig, space());
        for (int i = 0; i < 4; i++)
            rig_add(rig, tp_box(1, 1, 1), quat_rotate(cube_turn(i), vec3(side, 0, 0)),
                    .friction = ROUGH, .fixed = true);
        tp_body body =
            rig_add(rig, shape, {0, 1.3f, 0}, .velocity = {0, -speed, 0}, .friction = ROUGH);
        rig_step(rig, 80);
        assert_vec3_near(velocity_of(rig, body), vec3(0, -speed, 0), 0.005f * speed);
    }
}

/// Two rows of tiles along X, with their tops at y = 0 and a seam along z = 0.
static void begin_on_tiles(Rig *rig, float size, float friction) {
    tp_world_def def = earth();
    def.has_ground = false;
    rig_begin(rig, def);
    for (int column = -2; column < 24; column++)
        for (int row = -2; row < 2; row++)
            rig_add(rig, tp_box(size, 0.2f, size),
                    {((float)column + 0.5f) * size, -0.1f, ((float)row + 0.5f) * size},
                    .friction = friction, .fixed = true);
}

/// Runs until the body should be `distance` along, and checks that it neither slows nor hops.
static void check_glides(Rig *rig, tp_body body, float distance) {
    const Vec3 start = position_of(rig, body), velocity = velocity_of(rig, body);
    for (int tick = 0; tick < (int)(distance / velocity.x * SECOND); tick++) {
        rig_step(rig, 1);
        assert_near(position_of(rig, body).y, start.y, 2e-3);
    }
    assert_vec3_near(velocity_of(rig, body), velocity, 0.01f * velocity.x + 0.002f);
}

static void sliders_cross_the_inner_edges_between_flush_tiles(Rig *rig) {
    while (rig_next(rig)) {
        float size = choose(rig, "size", 0.1f, 0.8f), speed = choose(rig, "speed", 0.3f, 3, 40);
        tp_shape shape = shape_of_kind(choose_kind(rig), size);
        Quat turn =
            quat_mul(quat_from_axis_angle(Y_AXIS, choose(rig, "yaw", 0, 0.5f, PI / 2)), lying());
        begin_on_tiles(rig, 0.5f, 0);
        tp_body body = rig_add(rig, shape, {0.2f, size / 2, choose(rig, "z", 0, 0.2f)}, turn,
                               {speed, 0, 0.03f * speed});
        check_glides(rig, body, float_min(10, 3 * speed));
    }
}

static void a_loaded_slider_crosses_the_inner_edges(Rig *rig) {
    while (rig_next(rig)) {
        float speed = choose(rig, "speed", 0.3f, 3, 20), load = choose(rig, "load", 10, 100, 1000);
        begin_on_tiles(rig, 0.5f, 0);
        tp_body sledge = rig_add(rig, tp_box(0.8f, 0.2f, 0.8f), {0, 0.1f, 0.1f},
                                 .velocity = {speed, 0, 0}, .friction = ROUGH);
        rig_add(rig, tp_box(0.6f, 0.6f, 0.6f), {0, 0.5f, 0.1f}, .velocity = {speed, 0, 0},
                .mass = load, .friction = ROUGH);
        check_glides(rig, sledge, float_min(10, 3 * speed));
    }
}

static void balls_and_capsules_roll_over_the_inner_edges(Rig *rig) {
    while (rig_next(rig)) {
        float size = choose(rig, "size", 0.05f, 0.6f), speed = choose(rig, "speed", 0.1f, 1, 20);
        tp_shape shape = shape_of_kind(TP_SPHERE + choose_below(rig, "capsule", 2), size);
        tp_body_def def = solid_def((Solid){.shape = shape,
                                            {0.4f, size / 2, choose(rig, "z", 0, 0.2f)},
                                            quat_from_axis_angle(X_AXIS, PI / 2),
                                            {speed, 0, 0},
                                            {0, 0, -2 * speed / size},
                                            .friction = ROUGH,
                                            .restitution = choose(rig, "restitution", 0, 0.9f)});
        def.acceleration.y = -choose(rig, "pressed by", 0, 100);
        // The springs' sag under that load is a real dent to so small a ball.
        if (size < 0.1f && def.acceleration.y < 0) continue;
        begin_on_tiles(rig, 0.5f, ROUGH);
        check_glides(rig, rig_add_def(rig, def), float_min(10, 3 * speed));
    }
}

static void a_slider_goes_from_the_ground_onto_a_flush_slab(Rig *rig) {
    while (rig_next(rig)) {
        tp_shape shape = shape_of_kind(choose_kind(rig), 0.5f);
        rig_begin(rig, earth());
        rig_add(rig, tp_box(1, 1, 4), {1.5f, -0.5f, 0}, .fixed = true);
        check_glides(
            rig,
            rig_add(rig, shape, {0, 0.25f, 0}, lying(), {choose(rig, "speed", 1, 5, 30), 0, 0}), 3);
    }
}

static void a_body_falls_freely_beside_a_wall_of_blocks(Rig *rig) {
    while (rig_next(rig)) {
        tp_shape shape = shape_of_kind(choose_kind(rig), 0.5f);
        rig_begin(rig, earth());
        for (int i = 0; i < 12; i++)
            rig_add(rig, tp_box(1, 1, 1), {0.5f, 0.5f + (float)i, 0}, .friction = ROUGH,
                    .fixed = true);
        tp_body body = rig_add(rig, shape, {-0.25f - choose(rig, "clearance", 0, 1e-3f), 11, 0},
                               .friction = ROUGH);
        rig_step(rig, 80);
        assert_vec3_near(velocity_of(rig, body), vec3(0, -G * 80 * TICK, 0), 0.01);
    }
}

static void a_real_step_in_the_floor_stops_a_slider(Rig *rig) {
    while (rig_next(rig)) {
        rig_begin(rig, earth());
        rig_add(rig, tp_box(4, 1, 4), {3, choose(rig, "step", 5e-3f, 0.05f) - 0.5f, 0},
                .fixed = true);
        tp_body box = rig_add(rig, tp_box(1, 0.2f, 1), {0, 0.1f, 0},
                              .velocity = {choose(rig, "speed", 0.5f, 2), 0, 0});
        rig_step(rig, 2 * SECOND);
        assert_at_most(position_of(rig, box).x, 0.51);
    }
}

/// Its other corners stay at least 5 cm above the ice.
static void a_cube_that_spins_on_its_corner_touches_with_no_other(Rig *rig) {
    while (rig_next(rig)) {
        float spin = choose(rig, "spin", 120, 600), arm = 0.1f * sqrtf(3);
        Vec3 diagonal = vec3_scale(vec3(1, 1, 1), 1 / sqrtf(3));
        Quat lean = quat_from_axis_angle(Z_AXIS, -0.3f);
        Quat upright = quat_from_axis_angle(vec3(-sqrtf(0.5f), 0, sqrtf(0.5f)), acosf(diagonal.y));
        Vec3 axis = quat_rotate(lean, Y_AXIS);
        rig_begin(rig, earth());
        tp_body top = rig_add(rig, tp_box(0.2f, 0.2f, 0.2f), vec3_scale(axis, arm),
                              quat_mul(lean, upright), .spin = vec3_scale(axis, spin));
        for (int tick = 0; tick < SECOND; tick++) {
            rig_step(rig, 1);
            assert_near(position_of(rig, top).y, arm * axis.y, 0.005);
            assert_near(vec3_length(spin_of(rig, top)), spin, 0.01f * spin);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        rig_test(a_near_miss_touches_nothing),
        rig_test(a_spinning_plank_misses_what_is_just_out_of_reach),
        rig_test(a_shot_passes_through_a_hole_that_it_only_just_fits),
        rig_test(sliders_cross_the_inner_edges_between_flush_tiles),
        rig_test(a_loaded_slider_crosses_the_inner_edges),
        rig_test(balls_and_capsules_roll_over_the_inner_edges),
        rig_test(a_slider_goes_from_the_ground_onto_a_flush_slab),
        rig_test(a_body_falls_freely_beside_a_wall_of_blocks),
        rig_test(a_real_step_in_the_floor_stops_a_slider),
        rig_test(a_cube_that_spins_on_its_corner_touches_with_no_other),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
