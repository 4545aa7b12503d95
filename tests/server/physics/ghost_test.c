// What does not touch does not collide.

#include "tests/server/physics/reference.h"

static void a_near_miss_touches_nothing(Lab *lab) {
    while (lab_next(lab)) {
        Solid post = {.shape = random_shape(&lab->random, choose_kind(lab), 0.2f, 2)};
        Solid shot = {.shape = random_shape(&lab->random, choose_kind(lab), 0.2f, 2)};
        float speed = choose(lab, "speed", 1, 20, 900),
              clearance = choose(lab, "clearance", 2e-3f, 0.05f);
        post.fixed = choose_below(lab, "fixed", 2);
        choose_below(lab, "trial", 5);
        post.turn = random_orientation(&lab->random);
        shot.turn = random_orientation(&lab->random);
        shot.at = vec3(-4 - random_between(&lab->random, 0, speed * TICK),
                       reach_along(post, Y_AXIS) + reach_along(shot, Y_AXIS) + clearance, 0);
        shot.velocity = vec3(speed, 0, 0);
        lab_begin(lab, space());
        tp_body a = lab_add_solid(lab, post), b = lab_add_solid(lab, shot);
        lab_step(lab, (int)(8 / speed * SECOND) + 3);
        assert_vec3_near(velocity_of(lab, b), shot.velocity, 1e-5f * speed);
        assert_at_most(speed_of(lab, a), 0);
    }
}

static void a_spinning_plank_misses_what_is_just_out_of_reach(Lab *lab) {
    while (lab_next(lab)) {
        tp_shape plank =
            choose_below(lab, "round", 2) ? tp_capsule(0.05f, 3.9f) : tp_box(0.1f, 4, 0.3f);
        tp_shape shape = shape_of_kind(choose_kind(lab), 0.2f);
        float spin = choose(lab, "spin", 3, 30, 300);
        lab_begin(lab, space());
        tp_body blade = lab_add(lab, plank, ZERO, .spin = {0, 0, spin});
        tp_body beyond = lab_add(lab, shape, {2.11f, 0, 0}),
                beside = lab_add(lab, shape, {1, 1, 0.26f});
        lab_step(lab, SECOND);
        assert_at_most(speed_of(lab, beyond), 0);
        assert_at_most(speed_of(lab, beside), 0);
        assert_near(spin_of(lab, blade).z, spin, 1e-3f * spin);
    }
}

static void a_shot_passes_through_a_hole_that_it_only_just_fits(Lab *lab) {
    while (lab_next(lab)) {
        tp_shape shape = shape_of_kind(choose_kind(lab), 0.4f);
        float speed = choose(lab, "speed", 2, 30, 500),
              side = 0.7f + choose(lab, "clearance", 0, 2e-3f);
        lab_begin(lab, space());
        for (int i = 0; i < 4; i++)
            lab_add(lab, tp_box(1, 1, 1), quat_rotate(cube_turn(i), vec3(side, 0, 0)),
                    .friction = ROUGH, .fixed = true);
        tp_body body =
            lab_add(lab, shape, {0, 1.3f, 0}, .velocity = {0, -speed, 0}, .friction = ROUGH);
        lab_step(lab, 80);
        assert_vec3_near(velocity_of(lab, body), vec3(0, -speed, 0), 0.005f * speed);
    }
}

/// Two rows of tiles along X, with their tops at y = 0 and a seam along z = 0.
static void begin_on_tiles(Lab *lab, float size, float friction) {
    tp_world_def def = earth();
    def.has_ground = false;
    lab_begin(lab, def);
    for (int column = -2; column < 24; column++)
        for (int row = -2; row < 2; row++)
            lab_add(lab, tp_box(size, 0.2f, size),
                    {((float)column + 0.5f) * size, -0.1f, ((float)row + 0.5f) * size},
                    .friction = friction, .fixed = true);
}

/// Runs until the body should be `distance` along, and checks that it neither slows nor hops.
static void check_glides(Lab *lab, tp_body body, float distance) {
    const Vec3 start = position_of(lab, body), velocity = velocity_of(lab, body);
    for (int tick = 0; tick < (int)(distance / velocity.x * SECOND); tick++) {
        lab_step(lab, 1);
        assert_near(position_of(lab, body).y, start.y, 2e-3);
    }
    assert_vec3_near(velocity_of(lab, body), velocity, 0.01f * velocity.x + 0.002f);
}

static void sliders_cross_the_seams_between_flush_tiles(Lab *lab) {
    while (lab_next(lab)) {
        float size = choose(lab, "size", 0.1f, 0.8f), speed = choose(lab, "speed", 0.3f, 3, 40);
        tp_shape shape = shape_of_kind(choose_kind(lab), size);
        Quat turn =
            quat_mul(quat_from_axis_angle(Y_AXIS, choose(lab, "yaw", 0, 0.5f, PI / 2)), lying());
        begin_on_tiles(lab, 0.5f, 0);
        tp_body body = lab_add(lab, shape, {0.2f, size / 2, choose(lab, "z", 0, 0.2f)}, turn,
                               {speed, 0, 0.03f * speed});
        check_glides(lab, body, float_min(10, 3 * speed));
    }
}

static void a_loaded_slider_crosses_the_seams(Lab *lab) {
    while (lab_next(lab)) {
        float speed = choose(lab, "speed", 0.3f, 3, 20), load = choose(lab, "load", 10, 100, 1000);
        begin_on_tiles(lab, 0.5f, 0);
        tp_body sledge = lab_add(lab, tp_box(0.8f, 0.2f, 0.8f), {0, 0.1f, 0.1f},
                                 .velocity = {speed, 0, 0}, .friction = ROUGH);
        lab_add(lab, tp_box(0.6f, 0.6f, 0.6f), {0, 0.5f, 0.1f}, .velocity = {speed, 0, 0},
                .mass = load, .friction = ROUGH);
        check_glides(lab, sledge, float_min(10, 3 * speed));
    }
}

static void balls_and_capsules_roll_over_the_seams(Lab *lab) {
    while (lab_next(lab)) {
        float size = choose(lab, "size", 0.05f, 0.6f), speed = choose(lab, "speed", 0.1f, 1, 20);
        tp_shape shape = shape_of_kind(TP_SPHERE + choose_below(lab, "capsule", 2), size);
        tp_body_def def = solid_def((Solid){.shape = shape,
                                            {0.4f, size / 2, choose(lab, "z", 0, 0.2f)},
                                            quat_from_axis_angle(X_AXIS, PI / 2),
                                            {speed, 0, 0},
                                            {0, 0, -2 * speed / size},
                                            .friction = ROUGH,
                                            .restitution = choose(lab, "restitution", 0, 0.9f)});
        def.acceleration.y = -choose(lab, "pressed by", 0, 100);
        // The springs' sag under that load is a real dent to so small a ball.
        if (size < 0.1f && def.acceleration.y < 0) continue;
        begin_on_tiles(lab, 0.5f, ROUGH);
        check_glides(lab, lab_add_def(lab, def), float_min(10, 3 * speed));
    }
}

static void a_slider_goes_from_the_ground_onto_a_flush_slab(Lab *lab) {
    while (lab_next(lab)) {
        tp_shape shape = shape_of_kind(choose_kind(lab), 0.5f);
        lab_begin(lab, earth());
        lab_add(lab, tp_box(1, 1, 4), {1.5f, -0.5f, 0}, .fixed = true);
        check_glides(
            lab,
            lab_add(lab, shape, {0, 0.25f, 0}, lying(), {choose(lab, "speed", 1, 5, 30), 0, 0}), 3);
    }
}

static void a_body_falls_freely_beside_a_wall_of_blocks(Lab *lab) {
    while (lab_next(lab)) {
        tp_shape shape = shape_of_kind(choose_kind(lab), 0.5f);
        lab_begin(lab, earth());
        for (int i = 0; i < 12; i++)
            lab_add(lab, tp_box(1, 1, 1), {0.5f, 0.5f + (float)i, 0}, .friction = ROUGH,
                    .fixed = true);
        tp_body body = lab_add(lab, shape, {-0.25f - choose(lab, "clearance", 0, 1e-3f), 11, 0},
                               .friction = ROUGH);
        lab_step(lab, 80);
        assert_vec3_near(velocity_of(lab, body), vec3(0, -G * 80 * TICK, 0), 0.01);
    }
}

static void a_real_step_in_the_floor_stops_a_slider(Lab *lab) {
    while (lab_next(lab)) {
        lab_begin(lab, earth());
        lab_add(lab, tp_box(4, 1, 4), {3, choose(lab, "step", 5e-3f, 0.05f) - 0.5f, 0},
                .fixed = true);
        tp_body box = lab_add(lab, tp_box(1, 0.2f, 1), {0, 0.1f, 0},
                              .velocity = {choose(lab, "speed", 0.5f, 2), 0, 0});
        lab_step(lab, 2 * SECOND);
        assert_at_most(position_of(lab, box).x, 0.51);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        lab_test(a_near_miss_touches_nothing),
        lab_test(a_spinning_plank_misses_what_is_just_out_of_reach),
        lab_test(a_shot_passes_through_a_hole_that_it_only_just_fits),
        lab_test(sliders_cross_the_seams_between_flush_tiles),
        lab_test(a_loaded_slider_crosses_the_seams),
        lab_test(balls_and_capsules_roll_over_the_seams),
        lab_test(a_slider_goes_from_the_ground_onto_a_flush_slab),
        lab_test(a_body_falls_freely_beside_a_wall_of_blocks),
        lab_test(a_real_step_in_the_floor_stops_a_slider),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
