// Poses with no one right answer come out finite and gentle.

#include "tests/server/physics/reference.h"

/// m/s: a walking pace. An overlap is to be undone, and not turned into flight.
static const float GENTLE = 3;

static void bodies_on_one_centre_part_gently(Rig *rig) {
    while (rig_next(rig)) {
        float size = choose(rig, "size", 0.02f, 1);
        Solid a = {.shape = shape_of_kind(choose_kind(rig), size), .friction = ROUGH}, b = a;
        b.shape = shape_of_kind(choose_kind(rig), size);
        b.turn = quat_from_axis_angle(Z_AXIS, choose(rig, "angle", 0, 1e-4f, PI / 4, PI / 2));
        b.restitution = choose(rig, "restitution", 0, 1);
        a.fixed = choose_below(rig, "fixed", 2);
        rig_begin(rig, space());
        tp_body first = rig_add_solid(rig, a), second = rig_add_solid(rig, b);
        for (int tick = 0; tick < 2 * SECOND; tick++) {
            rig_step(rig, 1);
            assert_at_most(speed_of(rig, second), GENTLE);
        }
        assert_at_least(separation(solid_now(rig, first, a), solid_now(rig, second, b)).distance,
                        -1e-3);
        assert_at_most(speed_of(rig, second), 0.5);
    }
}

static void a_crowd_on_one_spot_spreads_gently(Rig *rig) {
    while (rig_next(rig)) {
        Solid solid = {.shape = shape_of_kind(choose_kind(rig), 1), {0, 1, 0}, .friction = ROUGH};
        solid.restitution = choose(rig, "restitution", 0, 0.5f);
        rig_begin(rig, earth());
        tp_body crowd[12];
        for (size_t i = 0; i < COUNT_OF(crowd); i++) crowd[i] = rig_add_solid(rig, solid);
        for (int tick = 0; tick < 12 * SECOND; tick++) {
            rig_step(rig, 1);
            // No faster than from a fall off the top of them all.
            for (size_t i = 0; i < COUNT_OF(crowd); i++)
                assert_at_most(speed_of(rig, crowd[i]), sqrtf(2 * G * 12));
        }
        for (size_t i = 0; i < COUNT_OF(crowd); i++)
            for (size_t j = 0; j < i; j++)
                assert_at_least(
                    separation(solid_now(rig, crowd[i], solid), solid_now(rig, crowd[j], solid))
                        .distance,
                    -0.05);
    }
}

static void a_body_under_the_ground_comes_up_and_stays_on_it(Rig *rig) {
    while (rig_next(rig)) {
        Solid solid = {.shape = shape_of_kind(choose_kind(rig), 0.4f),
                       {0, -choose(rig, "depth", 0, 3), 0},
                       lying(),
                       .friction = ROUGH};
        solid.velocity.y = -choose(rig, "speed", 0, 100);
        rig_begin(rig, earth());
        tp_body body = rig_add_solid(rig, solid);
        for (int tick = 0; tick < 4 * SECOND; tick++) {
            rig_step(rig, 1);
            assert_at_most(speed_of(rig, body), GENTLE);
            assert_between(position_of(rig, body).y, solid.at.y - 0.01f, 0.3);
        }
        assert_near(position_of(rig, body).y, 0.2, 1e-3);
    }
}

static void a_shot_from_inside_a_body_adds_no_more_than_a_nudge(Rig *rig) {
    while (rig_next(rig)) {
        Solid host = {.shape = shape_of_kind(choose_kind(rig), 2), .mass = 8, .friction = ROUGH};
        host.fixed = choose_below(rig, "fixed", 2);
        Solid shot = {.shape = tp_sphere(0.2f),
                      random_point(&rig->random, choose(rig, "off centre", 0, 0.5f)),
                      .mass = choose(rig, "mass", 0.1f, 200),
                      .friction = ROUGH,
                      .restitution = 0.1f};
        shot.velocity = vec3_scale(random_direction(&rig->random), choose(rig, "speed", 10, 100));
        choose_below(rig, "trial", 3);
        rig_begin(rig, space());
        tp_body a = rig_add_solid(rig, host), b = rig_add_solid(rig, shot);
        double start = rig_energy(rig);
        for (int tick = 0; tick < 2 * SECOND; tick++) {
            rig_step(rig, 1);
            assert_at_most(rig_energy(rig), 1.01 * start);
        }
        assert_at_least(separation(solid_now(rig, a, host), solid_now(rig, b, shot)).distance,
                        -2e-3);
    }
}

static void parallel_edges_and_axes_meet_squarely(Rig *rig) {
    while (rig_next(rig)) {
        Quat frame =
            choose_below(rig, "turned", 4) ? random_orientation(&rig->random) : quat_identity();
        Solid pair[2];
        for (int i = 0; i < 2; i++)
            pair[i] = (Solid){.shape = choose_below(rig, "round", 2) ? tp_capsule(0.5f, 1)
                                                                     : tp_box(1, 2, 1),
                              .turn = quat_mul(frame, quat_from_axis_angle(Y_AXIS, PI / 4)),
                              .friction = ROUGH};
        float speed = choose(rig, "speed", 0.5f, 20);
        Vec3 way = quat_rotate(frame, X_AXIS);
        pair[0].at = vec3_scale(way, -1.5f);
        pair[0].velocity = vec3_scale(way, speed);
        rig_begin(rig, space());
        tp_body a = rig_add_solid(rig, pair[0]), b = rig_add_solid(rig, pair[1]);
        double start = rig_energy(rig);
        for (int tick = 0; tick < (int)(1 / speed * SECOND) + 5; tick++) {
            rig_step(rig, 1);
            assert_at_most(rig_energy(rig), 1.001 * start);
            assert_at_least(
                separation(solid_now(rig, a, pair[0]), solid_now(rig, b, pair[1])).distance, -0.05);
        }
        assert_at_least(vec3_dot(velocity_of(rig, b), way), 0.2f * speed);
    }
}

static void a_body_too_big_for_its_room_stays_calm(Rig *rig) {
    while (rig_next(rig)) {
        tp_shape shape = shape_of_kind(choose_kind(rig), 1);
        rig_begin(rig, space());
        rig_add_room(rig, 0.9f, 2, ROUGH);
        tp_body body = rig_add(rig, shape, {0.01f, 0, 0}, .friction = ROUGH,
                               .restitution = choose(rig, "restitution", 0, 1));
        for (int tick = 0; tick < 2 * SECOND; tick++) {
            rig_step(rig, 1);
            assert_at_most(speed_of(rig, body), GENTLE);
            assert_at_most(vec3_length(position_of(rig, body)), 0.5);
        }
    }
}

static void a_capsule_of_no_length_is_a_ball(Rig *rig) {
    rig_begin(rig, earth());
    tp_body bodies[2];
    for (int i = 0; i < 2; i++)
        bodies[i] = rig_add(rig, i ? tp_capsule(0.3f, 0) : tp_sphere(0.3f), {0, 2, (float)i},
                            .velocity = {3, 0, 0}, .friction = ROUGH, .restitution = 0.5f);
    rig_step(rig, 3 * SECOND);
    assert_vec3_near(position_of(rig, bodies[1]), vec3_add(position_of(rig, bodies[0]), Z_AXIS),
                     1e-4);
}

static void a_slow_body_moves_as_well_far_from_the_origin_as_near_it(Rig *rig) {
    rig_begin(rig, space());
    tp_body body = rig_add(rig, tp_sphere(0.5f), {3900, 0, 0}, .velocity = {0.005f, 0, 0});
    rig_step(rig, 10 * SECOND);
    assert_near(position_of(rig, body).x, 3900.05, 5e-4);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        rig_test(bodies_on_one_centre_part_gently),
        rig_test(a_crowd_on_one_spot_spreads_gently),
        rig_test(a_body_under_the_ground_comes_up_and_stays_on_it),
        rig_test(a_shot_from_inside_a_body_adds_no_more_than_a_nudge),
        rig_test(parallel_edges_and_axes_meet_squarely),
        rig_test(a_body_too_big_for_its_room_stays_calm),
        rig_test(a_capsule_of_no_length_is_a_ball),
        rig_test(a_slow_body_moves_as_well_far_from_the_origin_as_near_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
