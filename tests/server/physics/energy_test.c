// No energy comes from nowhere, and none goes where nothing takes it.

#include "tests/server/physics/reference.h"

static void a_lossless_body_keeps_its_height(Lab *lab) {
    while (lab_next(lab)) {
        float size = choose(lab, "size", 0.05f, 1), height = choose(lab, "height", 0.2f, 2, 20);
        tp_shape shape =
            choose_below(lab, "capsule", 2) ? tp_capsule(size / 2, size) : tp_sphere(size / 2);
        lab_begin(lab, earth());
        if (choose_below(lab, "on a slab", 2))
            lab_add(lab, tp_box(9, 1, 9), {0, -0.499f, 0}, .fixed = true);
        lab_add(lab, shape, {0, size / 2 + height, 0}, lying(), .restitution = 1);
        double energy = lab_energy(lab);
        for (int second = 0; second < 20; second++) {
            lab_step(lab, SECOND);
            assert_near(lab_energy(lab), energy, 0.01f * G * height);
        }
    }
}

static void each_bounce_reaches_restitution_squared_of_the_last(Lab *lab) {
    while (lab_next(lab)) {
        tp_shape shape = shape_of_kind(choose_kind(lab), 0.5f);
        float e = choose(lab, "restitution", 0.5f, 0.7f, 0.9f),
              height = choose(lab, "height", 3, 10);
        lab_begin(lab, earth());
        tp_body body = lab_add(lab, shape, {0, 0.25f + height, 0}, lying(), .restitution = e);
        int bounces = 0;
        for (int tick = 0; tick < 10 * SECOND && bounces < 3; tick++) {
            bool rose = velocity_of(lab, body).y > 0;
            lab_step(lab, 1);
            if (!rose || velocity_of(lab, body).y > 0) continue;
            bounces++;
            height *= e * e;
            assert_near(position_of(lab, body).y - 0.25f, height, 0.01f * height + 0.002f);
        }
        assert_int_equal(bounces, 3);
    }
}

static void no_shape_gains_energy_as_it_bounces_on_its_corners(Lab *lab) {
    while (lab_next(lab)) {
        Solid solid = {.shape = random_shape(&lab->random, choose_kind(lab), 0.05f, 2),
                       {0, 3, 0},
                       random_orientation(&lab->random)};
        solid.restitution = choose(lab, "restitution", 0, 0.5f, 0.9f, 1);
        solid.friction = choose(lab, "friction", 0, ROUGH, 5);
        solid.spin = vec3_scale(random_direction(&lab->random), choose(lab, "spin", 0, 20));
        choose_below(lab, "trial", 3);
        lab_begin(lab, earth());
        lab_add_solid(lab, solid);
        double start = lab_energy(lab), lowest = start;
        for (int tick = 0; tick < 6 * SECOND; tick++) {
            lab_step(lab, 1);
            assert_at_most(lab_energy(lab), lowest + 0.01 * start);
            lowest = fmin(lowest, lab_energy(lab));
        }
    }
}

static void a_lossless_body_in_a_closed_box_stays_in_it_and_keeps_its_energy(Lab *lab) {
    while (lab_next(lab)) {
        Solid solid = {.shape = shape_of_kind(choose_kind(lab), 0.4f),
                       .turn = random_orientation(&lab->random),
                       .restitution = 1};
        solid.velocity =
            vec3_scale(random_direction(&lab->random), choose(lab, "speed", 10, 100, 500));
        choose_below(lab, "trial", 3);
        lab_begin(lab, space());
        lab_add_room(lab, 4, 0.1f, 0);
        tp_body body = lab_add_solid(lab, solid);
        double start = lab_energy(lab);
        for (int tick = 0; tick < 3 * SECOND; tick++) {
            lab_step(lab, 1);
            Vec3 at = vec3_abs(position_of(lab, body));
            assert_at_most(float_max(at.x, float_max(at.y, at.z)), 1.9);
            assert_at_most(lab_energy(lab), 1.01 * start);
        }
        // Faster still, a body rattles against a wall more often than a step can follow.
        if (vec3_length(solid.velocity) < 200) assert_at_least(lab_energy(lab), 0.9 * start);
    }
}

static void free_rotation_keeps_angular_momentum_and_energy(Lab *lab) {
    const tp_shape shapes[] = {tp_box(0.5f, 1, 2), tp_box(0.01f, 2, 0.02f), tp_box(2, 0.01f, 1),
                               tp_box(1, 1, 1),    tp_capsule(0.005f, 3),   tp_capsule(0.3f, 0.5f),
                               tp_sphere(0.5f)};
    while (lab_next(lab)) {
        Solid solid = {.shape = shapes[choose_below(lab, "shape", COUNT(shapes))],
                       .turn = random_orientation(&lab->random)};
        solid.spin =
            vec3_scale(random_direction(&lab->random), choose(lab, "spin", 0.1f, 5, 60, 500));
        choose_below(lab, "trial", 2);
        lab_begin(lab, space());
        tp_body body = lab_add_solid(lab, solid);
        Vec3 momentum = angular_momentum_of(solid);
        double energy = kinetic_energy_of(solid);
        for (int second = 0; second < 10; second++) {
            lab_step(lab, SECOND);
            Solid now = solid_now(lab, body, solid);
            assert_vec3_near(angular_momentum_of(now), momentum, 0.005f * vec3_length(momentum));
            assert_near(kinetic_energy_of(now), energy, 0.005 * energy);
        }
    }
}

static void a_box_flips_over_when_it_is_spun_about_its_middle_axis_alone(Lab *lab) {
    const Vec3 axes[] = {X_AXIS, Y_AXIS, Z_AXIS};
    while (lab_next(lab)) {
        int axis = choose_below(lab, "axis", 3);
        lab_begin(lab, space());
        tp_body box = lab_add(lab, tp_box(0.5f, 1, 2), ZERO,
                              .spin = vec3_add_scaled(vec3(0.05f, 0.05f, 0.05f), axes[axis], 5));
        float least = 1;
        for (int tick = 0; tick < 10 * SECOND; tick++) {
            lab_step(lab, 1);
            least = float_min(
                least, vec3_dot(quat_rotate(orientation_of(lab, box), axes[axis]), axes[axis]));
        }
        assert_near(least, axis == 1 ? -1 : 1, 0.02);
    }
}

/// Its axis goes round its angular momentum L at |L| / I, where I is the moment across it.
static void a_spinning_capsule_precesses_at_the_textbook_rate(Lab *lab) {
    while (lab_next(lab)) {
        Solid top = {.shape = tp_capsule(0.2f, choose(lab, "length", 0.3f, 3))};
        top.spin = vec3_scale(vec3(0.6f, 0.8f, 0), choose(lab, "spin", 2, 20, 100));
        lab_begin(lab, space());
        tp_body body = lab_add_solid(lab, top);
        lab_step(lab, SECOND);
        Vec3 momentum = angular_momentum_of(top);
        float angle = vec3_length(momentum) / moments_of(top).x;
        Quat precession = quat_from_axis_angle(vec3_normalise_or(momentum, ZERO), angle);
        assert_vec3_near(quat_rotate(orientation_of(lab, body), Y_AXIS),
                         quat_rotate(precession, Y_AXIS), 0.01f * angle);
    }
}

static void a_frictionless_body_keeps_its_energy_as_it_topples(Lab *lab) {
    while (lab_next(lab)) {
        Solid pole = {.shape = choose_below(lab, "round", 2) ? tp_capsule(0.05f, 2)
                                                             : tp_box(0.1f, 2, 0.1f)};
        pole.turn = quat_from_axis_angle(Z_AXIS, 0.2f);
        pole.at.y = reach_along(pole, Y_AXIS);
        lab_begin(lab, earth());
        tp_body body = lab_add_solid(lab, pole);
        double start = lab_energy(lab);
        for (int tick = 0; tick < 2 * SECOND && position_of(lab, body).y > 0.3f; tick++) {
            lab_step(lab, 1);
            assert_near(lab_energy(lab), start, 0.02 * start);
            assert_near(position_of(lab, body).x, 0, 1e-4);
        }
        assert_at_most(position_of(lab, body).y, 0.3);
    }
}

/// A ball that is 500 times as heavy as each brick drives some of them into the ground.
static void no_step_of_a_violent_pinch_makes_energy(Lab *lab) {
    while (lab_next(lab)) {
        float speed = choose(lab, "speed", 15, 50), spin = choose(lab, "spin", 0, 50);
        choose_below(lab, "trial", 12);
        lab_begin(lab, earth());
        for (int i = 0; i < 36; i++) {
            int column = i % 3, row = i / 3 % 3, course = i / 9;
            lab_add(lab, tp_box(0.98f, 0.5f, 0.5f),
                    {(float)column - 1, 0.25f + 0.5f * (float)course, 0.51f * (float)(row - 1)},
                    .mass = 0.4f, .friction = ROUGH);
        }
        Vec3 way = vec3_add(random_point(&lab->random, 0.5f), vec3(0, -1, 0));
        Vec3 aim = vec3_add(random_point(&lab->random, 0.4f), vec3(0, 1, 0));
        Vec3 axis = random_direction(&lab->random);
        lab_add(lab, tp_sphere(0.4f), vec3_add_scaled(aim, way, -4),
                .velocity = vec3_scale(way, speed), .spin = vec3_scale(axis, spin), .mass = 200,
                .friction = ROUGH, .restitution = 0.1f);
        for (int tick = 0; tick < SECOND; tick++) {
            double before = lab_energy(lab);
            lab_step(lab, 1);
            // The most that being pushed out of an overlap at 2 m/s can lift them all.
            assert_at_most(lab_energy(lab) - before, (200 + 36 * 0.4f) * G * 2 * TICK);
        }
    }
}

static void removed_bodies_take_their_energy_with_them(Lab *lab) {
    lab_begin(lab, earth());
    tp_body ball = lab_add(lab, tp_sphere(0.5f), {0, 10, 0}, .velocity = {3, 0, 0}, .mass = 2);
    lab_add(lab, tp_sphere(0.5f), {TP_WORLD_EXTENT - 1, 20, 0}, .velocity = {100, 0, 0});
    tp_world_remove_body(lab->world, ball);
    assert_near(tp_world_totals(lab->world).removed_energy, 9 + 20 * G, 1e-3);
    lab_step(lab, 2);
    assert_near(tp_world_totals(lab->world).removed_energy, 9 + 20 * G + 5000 + 20 * G, 1e-2);
    assert_near(lab_energy(lab), 0, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        lab_test(a_lossless_body_keeps_its_height),
        lab_test(each_bounce_reaches_restitution_squared_of_the_last),
        lab_test(no_shape_gains_energy_as_it_bounces_on_its_corners),
        lab_test(a_lossless_body_in_a_closed_box_stays_in_it_and_keeps_its_energy),
        lab_test(free_rotation_keeps_angular_momentum_and_energy),
        lab_test(a_box_flips_over_when_it_is_spun_about_its_middle_axis_alone),
        lab_test(a_spinning_capsule_precesses_at_the_textbook_rate),
        lab_test(a_frictionless_body_keeps_its_energy_as_it_topples),
        lab_test(no_step_of_a_violent_pinch_makes_energy),
        lab_test(removed_bodies_take_their_energy_with_them),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
