// Poses with no one right answer come out finite and gentle.

#include "tests/server/physics/reference.h"

/// m/s: a walking pace. An overlap is to be undone, and not turned into flight.
static const float GENTLE = 3;

static void bodies_on_one_centre_part_gently(Lab *lab) {
    while (lab_next(lab)) {
        float size = choose(lab, "size", 0.02f, 1);
        Solid a = {.shape = shape_of_kind(choose_kind(lab), size), .friction = ROUGH}, b = a;
        b.shape = shape_of_kind(choose_kind(lab), size);
        b.turn = quat_from_axis_angle(Z_AXIS, choose(lab, "angle", 0, 1e-4f, PI / 4, PI / 2));
        b.restitution = choose(lab, "restitution", 0, 1);
        a.fixed = choose_below(lab, "fixed", 2);
        lab_begin(lab, space());
        tp_body first = lab_add_solid(lab, a), second = lab_add_solid(lab, b);
        for (int tick = 0; tick < 2 * SECOND; tick++) {
            lab_step(lab, 1);
            assert_at_most(speed_of(lab, second), GENTLE);
        }
        assert_at_least(separation(solid_now(lab, first, a), solid_now(lab, second, b)).distance,
                        -1e-3);
        assert_at_most(speed_of(lab, second), 0.5);
    }
}

static void a_crowd_on_one_spot_spreads_gently(Lab *lab) {
    while (lab_next(lab)) {
        Solid solid = {.shape = shape_of_kind(choose_kind(lab), 1), {0, 1, 0}, .friction = ROUGH};
        solid.restitution = choose(lab, "restitution", 0, 0.5f);
        lab_begin(lab, earth());
        tp_body crowd[12];
        for (size_t i = 0; i < COUNT(crowd); i++) crowd[i] = lab_add_solid(lab, solid);
        for (int tick = 0; tick < 12 * SECOND; tick++) {
            lab_step(lab, 1);
            // No faster than from a fall off the top of them all.
            for (size_t i = 0; i < COUNT(crowd); i++)
                assert_at_most(speed_of(lab, crowd[i]), sqrtf(2 * G * 12));
        }
        for (size_t i = 0; i < COUNT(crowd); i++)
            for (size_t j = 0; j < i; j++)
                assert_at_least(
                    separation(solid_now(lab, crowd[i], solid), solid_now(lab, crowd[j], solid))
                        .distance,
                    -0.05);
    }
}

static void a_body_under_the_ground_comes_up_and_stays_on_it(Lab *lab) {
    while (lab_next(lab)) {
        Solid solid = {.shape = shape_of_kind(choose_kind(lab), 0.4f),
                       {0, -choose(lab, "depth", 0, 3), 0},
                       lying(),
                       .friction = ROUGH};
        solid.velocity.y = -choose(lab, "speed", 0, 100);
        lab_begin(lab, earth());
        tp_body body = lab_add_solid(lab, solid);
        for (int tick = 0; tick < 4 * SECOND; tick++) {
            lab_step(lab, 1);
            assert_at_most(speed_of(lab, body), GENTLE);
            assert_between(position_of(lab, body).y, solid.at.y - 0.01f, 0.3);
        }
        assert_near(position_of(lab, body).y, 0.2, 1e-3);
    }
}

static void a_shot_from_inside_a_body_adds_no_more_than_a_nudge(Lab *lab) {
    while (lab_next(lab)) {
        Solid host = {.shape = shape_of_kind(choose_kind(lab), 2), .mass = 8, .friction = ROUGH};
        host.fixed = choose_below(lab, "fixed", 2);
        Solid shot = {.shape = tp_sphere(0.2f),
                      random_point(&lab->random, choose(lab, "off centre", 0, 0.5f)),
                      .mass = choose(lab, "mass", 0.1f, 200),
                      .friction = ROUGH,
                      .restitution = 0.1f};
        shot.velocity = vec3_scale(random_direction(&lab->random), choose(lab, "speed", 10, 100));
        choose_below(lab, "trial", 3);
        lab_begin(lab, space());
        tp_body a = lab_add_solid(lab, host), b = lab_add_solid(lab, shot);
        double start = lab_energy(lab);
        for (int tick = 0; tick < 2 * SECOND; tick++) {
            lab_step(lab, 1);
            assert_at_most(lab_energy(lab), 1.01 * start);
        }
        assert_at_least(separation(solid_now(lab, a, host), solid_now(lab, b, shot)).distance,
                        -2e-3);
    }
}

static void parallel_edges_and_axes_meet_squarely(Lab *lab) {
    while (lab_next(lab)) {
        Quat frame =
            choose_below(lab, "turned", 4) ? random_orientation(&lab->random) : quat_identity();
        Solid pair[2];
        for (int i = 0; i < 2; i++)
            pair[i] = (Solid){.shape = choose_below(lab, "round", 2) ? tp_capsule(0.5f, 1)
                                                                     : tp_box(1, 2, 1),
                              .turn = quat_mul(frame, quat_from_axis_angle(Y_AXIS, PI / 4)),
                              .friction = ROUGH};
        float speed = choose(lab, "speed", 0.5f, 20);
        Vec3 way = quat_rotate(frame, X_AXIS);
        pair[0].at = vec3_scale(way, -1.5f);
        pair[0].velocity = vec3_scale(way, speed);
        lab_begin(lab, space());
        tp_body a = lab_add_solid(lab, pair[0]), b = lab_add_solid(lab, pair[1]);
        double start = lab_energy(lab);
        for (int tick = 0; tick < (int)(1 / speed * SECOND) + 5; tick++) {
            lab_step(lab, 1);
            assert_at_most(lab_energy(lab), 1.001 * start);
            assert_at_least(
                separation(solid_now(lab, a, pair[0]), solid_now(lab, b, pair[1])).distance, -0.05);
        }
        assert_at_least(vec3_dot(velocity_of(lab, b), way), 0.2f * speed);
    }
}

static void a_body_too_big_for_its_room_stays_calm(Lab *lab) {
    while (lab_next(lab)) {
        tp_shape shape = shape_of_kind(choose_kind(lab), 1);
        lab_begin(lab, space());
        lab_add_room(lab, 0.9f, 2, ROUGH);
        tp_body body = lab_add(lab, shape, {0.01f, 0, 0}, .friction = ROUGH,
                               .restitution = choose(lab, "restitution", 0, 1));
        for (int tick = 0; tick < 2 * SECOND; tick++) {
            lab_step(lab, 1);
            assert_at_most(speed_of(lab, body), GENTLE);
            assert_at_most(vec3_length(position_of(lab, body)), 0.5);
        }
    }
}

static void a_capsule_of_no_length_is_a_ball(Lab *lab) {
    lab_begin(lab, earth());
    tp_body bodies[2];
    for (int i = 0; i < 2; i++)
        bodies[i] = lab_add(lab, i ? tp_capsule(0.3f, 0) : tp_sphere(0.3f), {0, 2, (float)i},
                            .velocity = {3, 0, 0}, .friction = ROUGH, .restitution = 0.5f);
    lab_step(lab, 3 * SECOND);
    assert_vec3_near(position_of(lab, bodies[1]), vec3_add(position_of(lab, bodies[0]), Z_AXIS),
                     1e-4);
}

static void a_slow_body_moves_as_well_far_from_the_origin_as_near_it(Lab *lab) {
    lab_begin(lab, space());
    tp_body body = lab_add(lab, tp_sphere(0.5f), {3900, 0, 0}, .velocity = {0.005f, 0, 0});
    lab_step(lab, 10 * SECOND);
    assert_near(position_of(lab, body).x, 3900.05, 5e-4);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        lab_test(bodies_on_one_centre_part_gently),
        lab_test(a_crowd_on_one_spot_spreads_gently),
        lab_test(a_body_under_the_ground_comes_up_and_stays_on_it),
        lab_test(a_shot_from_inside_a_body_adds_no_more_than_a_nudge),
        lab_test(parallel_edges_and_axes_meet_squarely),
        lab_test(a_body_too_big_for_its_room_stays_calm),
        lab_test(a_capsule_of_no_length_is_a_ball),
        lab_test(a_slow_body_moves_as_well_far_from_the_origin_as_near_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
