// No energy comes from nowhere, and none goes where nothing takes it.

#include "tests/server/physics/reference.h"

static void a_lossless_body_keeps_its_height(Rig *rig) {
    while (rig_next(rig)) {
        float size = choose(rig, "size", 0.05f, 1), height = choose(rig, "height", 0.2f, 2, 20);
        tp_shape shape =
            choose_below(rig, "capsule", 2) ? tp_capsule(size / 2, size) : tp_sphere(size / 2);
        rig_begin(rig, earth());
        if (choose_below(rig, "on a slab", 2))
            rig_add(rig, tp_box(9, 1, 9), {0, -0.499f, 0}, .fixed = true);
        rig_add(rig, shape, {0, size / 2 + height, 0}, lying(), .restitution = 1);
        double energy = rig_energy(rig);
        for (int second = 0; second < 20; second++) {
            rig_step(rig, SECOND);
            assert_near(rig_energy(rig), energy, 0.01f * G * height);
        }
    }
}

static void each_bounce_reaches_restitution_squared_of_the_last(Rig *rig) {
    while (rig_next(rig)) {
        tp_shape shape = shape_of_kind(choose_kind(rig), 0.5f);
        float e = choose(rig, "restitution", 0.5f, 0.7f, 0.9f),
              height = choose(rig, "height", 3, 10);
        rig_begin(rig, earth());
        tp_body body = rig_add(rig, shape, {0, 0.25f + height, 0}, lying(), .restitution = e);
        int bounces = 0;
        for (int tick = 0; tick < 10 * SECOND && bounces < 3; tick++) {
            bool rose = velocity_of(rig, body).y > 0;
            rig_step(rig, 1);
            if (!rose || velocity_of(rig, body).y > 0) continue;
            bounces++;
            height *= e * e;
            assert_near(position_of(rig, body).y - 0.25f, height, 0.01f * height + 0.002f);
        }
        assert_int_equal(bounces, 3);
    }
}

static void no_shape_gains_energy_as_it_bounces_on_its_corners(Rig *rig) {
    while (rig_next(rig)) {
        Solid solid = {.shape = random_shape(&rig->random, choose_kind(rig), 0.05f, 2),
                       {0, 3, 0},
                       random_orientation(&rig->random)};
        solid.restitution = choose(rig, "restitution", 0, 0.5f, 0.9f, 1);
        solid.friction = choose(rig, "friction", 0, ROUGH, 5);
        solid.spin = vec3_scale(random_direction(&rig->random), choose(rig, "spin", 0, 20));
        choose_below(rig, "trial", 3);
        rig_begin(rig, earth());
        rig_add_solid(rig, solid);
        double start = rig_energy(rig), lowest = start;
        for (int tick = 0; tick < 6 * SECOND; tick++) {
            rig_step(rig, 1);
            assert_at_most(rig_energy(rig), lowest + 0.01 * start);
            lowest = fmin(lowest, rig_energy(rig));
        }
    }
}

static void a_lossless_body_in_a_closed_box_stays_in_it_and_keeps_its_energy(Rig *rig) {
    while (rig_next(rig)) {
        Solid solid = {.shape = shape_of_kind(choose_kind(rig), 0.4f),
                       .turn = random_orientation(&rig->random),
                       .restitution = 1};
        solid.velocity =
            vec3_scale(random_direction(&rig->random), choose(rig, "speed", 10, 100, 500));
        choose_below(rig, "trial", 3);
        rig_begin(rig, space());
        rig_add_room(rig, 4, 0.1f, 0);
        tp_body body = rig_add_solid(rig, solid);
        double start = rig_energy(rig);
        for (int tick = 0; tick < 3 * SECOND; tick++) {
            rig_step(rig, 1);
            Vec3 at = vec3_abs(position_of(rig, body));
            assert_at_most(float_max(at.x, float_max(at.y, at.z)), 1.9);
            assert_at_most(rig_energy(rig), 1.01 * start);
        }
        // Faster still, a body rattles against a wall more often than a step can follow.
        if (vec3_length(solid.velocity) < 200) assert_at_least(rig_energy(rig), 0.9 * start);
    }
}

static void free_rotation_keeps_angular_momentum_and_energy(Rig *rig) {
    const tp_shape shapes[] = {tp_box(0.5f, 1, 2), tp_box(0.01f, 2, 0.02f), tp_box(2, 0.01f, 1),
                               tp_box(1, 1, 1),    tp_capsule(0.005f, 3),   tp_capsule(0.3f, 0.5f),
                               tp_sphere(0.5f)};
    while (rig_next(rig)) {
        Solid solid = {.shape = shapes[choose_below(rig, "shape", COUNT_OF(shapes))],
                       .turn = random_orientation(&rig->random)};
        solid.spin =
            vec3_scale(random_direction(&rig->random), choose(rig, "spin", 0.1f, 5, 60, 500));
        choose_below(rig, "trial", 2);
        rig_begin(rig, space());
        tp_body body = rig_add_solid(rig, solid);
        Vec3 momentum = angular_momentum_of(solid);
        double energy = kinetic_energy_of(solid);
        for (int second = 0; second < 10; second++) {
            rig_step(rig, SECOND);
            Solid now = solid_now(rig, body, solid);
            assert_vec3_near(angular_momentum_of(now), momentum, 0.005f * vec3_length(momentum));
            assert_near(kinetic_energy_of(now), energy, 0.005 * energy);
        }
    }
}

static void a_box_flips_over_when_it_is_spun_about_its_middle_axis_alone(Rig *rig) {
    const Vec3 axes[] = {X_AXIS, Y_AXIS, Z_AXIS};
    while (rig_next(rig)) {
        int axis = choose_below(rig, "axis", 3);
        rig_begin(rig, space());
        tp_body box = rig_add(rig, tp_box(0.5f, 1, 2), ZERO,
                              .spin = vec3_add_scaled(vec3(0.05f, 0.05f, 0.05f), axes[axis], 5));
        float least = 1;
        for (int tick = 0; tick < 10 * SECOND; tick++) {
            rig_step(rig, 1);
            least = float_min(
                least, vec3_dot(quat_rotate(orientation_of(rig, box), axes[axis]), axes[axis]));
        }
        assert_near(least, axis == 1 ? -1 : 1, 0.02);
    }
}

/// Its axis goes round its angular momentum L at |L| / I, where I is the moment across it.
static void a_spinning_capsule_precesses_at_the_textbook_rate(Rig *rig) {
    while (rig_next(rig)) {
        Solid top = {.shape = tp_capsule(0.2f, choose(rig, "length", 0.3f, 3))};
        top.spin = vec3_scale(vec3(0.6f, 0.8f, 0), choose(rig, "spin", 2, 20, 100));
        rig_begin(rig, space());
        tp_body body = rig_add_solid(rig, top);
        rig_step(rig, SECOND);
        Vec3 momentum = angular_momentum_of(top);
        float angle = vec3_length(momentum) / moments_of(top).x;
        Quat precession = quat_from_axis_angle(vec3_normalise_or(momentum, ZERO), angle);
        assert_vec3_near(quat_rotate(orientation_of(rig, body), Y_AXIS),
                         quat_rotate(precession, Y_AXIS), 0.01f * angle);
    }
}

static void a_frictionless_body_keeps_its_energy_as_it_topples(Rig *rig) {
    while (rig_next(rig)) {
        Solid pole = {.shape = choose_below(rig, "round", 2) ? tp_capsule(0.05f, 2)
                                                             : tp_box(0.1f, 2, 0.1f)};
        pole.turn = quat_from_axis_angle(Z_AXIS, 0.2f);
        pole.at.y = reach_along(pole, Y_AXIS);
        rig_begin(rig, earth());
        tp_body body = rig_add_solid(rig, pole);
        double start = rig_energy(rig);
        for (int tick = 0; tick < 2 * SECOND && position_of(rig, body).y > 0.3f; tick++) {
            rig_step(rig, 1);
            assert_near(rig_energy(rig), start, 0.02 * start);
            assert_near(position_of(rig, body).x, 0, 1e-4);
        }
        assert_at_most(position_of(rig, body).y, 0.3);
    }
}

/// A ball that is 500 times as heavy as each brick drives some of them into the ground.
static void no_step_of_a_violent_pinch_makes_energy(Rig *rig) {
    while (rig_next(rig)) {
        float speed = choose(rig, "speed", 15, 50), spin = choose(rig, "spin", 0, 50);
        choose_below(rig, "trial", 12);
        rig_begin(rig, earth());
        for (int i = 0; i < 36; i++) {
            int column = i % 3, row = i / 3 % 3, course = i / 9;
            rig_add(rig, tp_box(0.98f, 0.5f, 0.5f),
                    {(float)column - 1, 0.25f + 0.5f * (float)course, 0.51f * (float)(row - 1)},
                    .mass = 0.4f, .friction = ROUGH);
        }
        Vec3 way = vec3_add(random_point(&rig->random, 0.5f), vec3(0, -1, 0));
        Vec3 aim = vec3_add(random_point(&rig->random, 0.4f), vec3(0, 1, 0));
        Vec3 axis = random_direction(&rig->random);
        rig_add(rig, tp_sphere(0.4f), vec3_add_scaled(aim, way, -4),
                .velocity = vec3_scale(way, speed), .spin = vec3_scale(axis, spin), .mass = 200,
                .friction = ROUGH, .restitution = 0.1f);
        for (int tick = 0; tick < SECOND; tick++) {
            double before = rig_energy(rig);
            rig_step(rig, 1);
            // The most that being pushed out of an overlap at 2 m/s can lift them all.
            assert_at_most(rig_energy(rig) - before, (200 + 36 * 0.4f) * G * 2 * TICK);
        }
    }
}

/// Each push of the planks is about the last digit of the shell's velocity, which is 2^-18 m/s. A
/// step may be off by half of that 1,024 times over, as the lab's ledger allows.
static void a_fast_shell_that_pushes_light_planks_keeps_the_momentum(Rig *rig) {
    enum { PLANKS = 6, SUBSTEPS = 256 };
    while (rig_next(rig)) {
        const float pull = choose(rig, "pull", 2, 5, 15, 40);
        choose_below(rig, "trial", 3);
        tp_world_def def = space();
        def.iterations = SUBSTEPS;
        rig_begin(rig, def);
        tp_body planks[PLANKS];
        for (int i = 0; i < PLANKS; i++)
            planks[i] =
                rig_add(rig, tp_box(0.4f, 3.6f, 0.3f),
                        vec3_add(vec3(0.5f * (float)i, 0, 0), random_point(&rig->random, 0.05f)),
                        .velocity = {43, 0, 0}, .mass = 0.05f, .friction = 0.4f);
        rig_add(rig, tp_sphere(0.4f), {-0.7f, 0, 0}, .velocity = {44, 0, 0}, .mass = 200,
                .friction = ROUGH);
        for (int tick = 0; tick < SECOND / 2; tick++) {
            for (int i = 0; i < PLANKS; i++)
                tp_body_apply_force(rig->world, planks[i], (tp_vec3){-pull, 0, 0},
                                    to_tp(position_of(rig, planks[i])));
            double expected =
                tp_world_totals(rig->world).momentum[0] - (double)(PLANKS * pull * TICK);
            rig_step(rig, 1);
            assert_near(tp_world_totals(rig->world).momentum[0], expected, 1024 * 200 * 0x1p-19);
        }
    }
}

static void removed_bodies_take_their_energy_with_them(Rig *rig) {
    rig_begin(rig, earth());
    tp_body ball = rig_add(rig, tp_sphere(0.5f), {0, 10, 0}, .velocity = {3, 0, 0}, .mass = 2);
    rig_add(rig, tp_sphere(0.5f), {TP_WORLD_EXTENT - 1, 20, 0}, .velocity = {100, 0, 0});
    tp_world_remove_body(rig->world, ball);
    assert_near(tp_world_totals(rig->world).removed_energy, 9 + 20 * G, 1e-3);
    rig_step(rig, 2);
    assert_near(tp_world_totals(rig->world).removed_energy, 9 + 20 * G + 5000 + 20 * G, 1e-2);
    assert_near(rig_energy(rig), 0, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        rig_test(a_lossless_body_keeps_its_height),
        rig_test(each_bounce_reaches_restitution_squared_of_the_last),
        rig_test(no_shape_gains_energy_as_it_bounces_on_its_corners),
        rig_test(a_lossless_body_in_a_closed_box_stays_in_it_and_keeps_its_energy),
        rig_test(free_rotation_keeps_angular_momentum_and_energy),
        rig_test(a_box_flips_over_when_it_is_spun_about_its_middle_axis_alone),
        rig_test(a_spinning_capsule_precesses_at_the_textbook_rate),
        rig_test(a_frictionless_body_keeps_its_energy_as_it_topples),
        rig_test(no_step_of_a_violent_pinch_makes_energy),
        rig_test(a_fast_shell_that_pushes_light_planks_keeps_the_momentum),
        rig_test(removed_bodies_take_their_energy_with_them),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
