// Single impacts, against the textbook.

#include "tests/server/physics/reference.h"

static void a_head_on_hit_gives_the_textbook_speeds(Rig *rig) {
    while (rig_next(rig)) {
        int kind_a = choose_kind(rig), kind_b = choose_kind(rig);
        float size = choose(rig, "size", 0.02f, 1, 30),
              mass = choose(rig, "mass", 1e-3f, 1, 7, 1e3f);
        float speed = choose(rig, "speed", 2, 30, 450), e = choose(rig, "restitution", 0, 0.5f, 1);
        float start = -size - random_between(&rig->random, 1, 2) * speed * TICK;
        rig_begin(rig, space());
        tp_body a = rig_add(rig, shape_of_kind(kind_a, size), {start, 0, 0},
                            .velocity = {speed, 0, 0}, .mass = mass, .restitution = e);
        tp_body b = rig_add(rig, shape_of_kind(kind_b, size), ZERO);
        rig_step(rig, 4);
        float impulse = (1 + e) * speed * mass / (mass + 1);
        assert_vec3_near(velocity_of(rig, a), vec3(speed - impulse / mass, 0, 0), 0.005f * speed);
        assert_vec3_near(velocity_of(rig, b), vec3(impulse, 0, 0), 0.005f * speed);
    }
}

/// j = (1 + e) v / (1/m + 1/M + (r x n) . I^-1 (r x n)), for a ball that comes in along the normal.
static void an_off_centre_hit_gives_the_textbook_impulse(Rig *rig) {
    while (rig_next(rig)) {
        Solid target = {.shape = random_shape(&rig->random, choose_kind(rig), 0.3f, 2), .mass = 8};
        target.turn = random_orientation(&rig->random);
        float speed = choose(rig, "speed", 3, 20, 200), e = choose(rig, "restitution", 0.5f, 1);
        choose_below(rig, "trial", 20);
        Solid ball = {.shape = tp_sphere(0.1f), .mass = 0.5f, .restitution = e};
        ball.at = vec3_scale(random_direction(&rig->random), outer_radius(target.shape) + 0.11f);
        Separation gap = separation(target, ball);
        Vec3 n = gap.normal, touch = vec3_add_scaled(ball.at, n, (float)-gap.distance);
        ball.at = vec3_add_scaled(touch, n, random_between(&rig->random, 1, 1.9f) * speed * TICK);
        ball.velocity = vec3_scale(n, -speed);

        rig_begin(rig, space());
        tp_body a = rig_add_solid(rig, target), b = rig_add_solid(rig, ball);
        rig_step(rig, 2);
        Vec3 lever = vec3_cross(touch, n);
        float give =
            1 / ball.mass + 1 / target.mass + vec3_dot(lever, apply_inverse_inertia(target, lever));
        float impulse = (1 + e) * speed / give;
        assert_vec3_near(velocity_of(rig, b), vec3_scale(n, impulse / ball.mass - speed),
                         0.01f * speed);
        assert_vec3_near(apply_inertia(solid_now(rig, a, target), spin_of(rig, a)),
                         vec3_scale(lever, -impulse), 0.01f * impulse * outer_radius(target.shape));
    }
}

static void a_glancing_ball_sends_its_twin_along_the_line_of_centres(Rig *rig) {
    while (rig_next(rig)) {
        float sine = choose(rig, "sine", 0.2f, 0.5f, 0.8f, 0.95f), cosine = sqrtf(1 - sine * sine);
        float speed = choose(rig, "speed", 5, 50, 500), size = choose(rig, "size", 0.057f, 1);
        float start = -size - choose(rig, "ticks away", 1.1f, 1.5f, 1.9f) * speed * TICK;
        rig_begin(rig, space());
        rig_add(rig, tp_sphere(size / 2), {start, -size * sine, 0}, .velocity = {speed, 0, 0},
                .restitution = 1);
        tp_body twin = rig_add(rig, tp_sphere(size / 2), ZERO);
        rig_step(rig, 15);
        assert_vec3_near(velocity_of(rig, twin), vec3_scale(vec3(cosine, sine, 0), speed * cosine),
                         0.02f * speed);
    }
}

static void a_shape_that_lands_flat_bounces_straight_up(Rig *rig) {
    while (rig_next(rig)) {
        tp_shape shape = shape_of_kind(choose_kind(rig), choose(rig, "size", 0.05f, 1, 10));
        float speed = choose(rig, "speed", 2, 20, 300), e = choose(rig, "restitution", 0, 0.6f, 1);
        tp_world_def def = space();
        def.has_ground = true;
        rig_begin(rig, def);
        tp_body body = rig_add(rig, shape, {0, inner_radius(shape) + 1.3f * speed * TICK, 0},
                               lying(), {0, -speed, 0}, .friction = ROUGH, .restitution = e);
        rig_step(rig, 3);
        assert_vec3_near(velocity_of(rig, body), vec3(0, e * speed, 0), 0.005f * speed);
        assert_at_most(vec3_length(spin_of(rig, body)) * outer_radius(shape), 0.005f * speed);
        assert_near(position_of(rig, body).y, inner_radius(shape) + 1.7f * e * speed * TICK,
                    1e-3f + 0.01f * speed * TICK);
    }
}

static void a_pair_bounces_by_the_larger_restitution_at_any_speed(Rig *rig) {
    while (rig_next(rig)) {
        float speed = choose(rig, "speed", 0.3f, 0.95f, 1.05f, 5),
              ground = choose(rig, "ground", 0.2f, 0.8f);
        tp_world_def def = space();
        def.has_ground = true;
        def.ground_restitution = ground;
        rig_begin(rig, def);
        tp_body ball = rig_add(rig, tp_sphere(0.5f), {0, 0.6f, 0}, .velocity = {0, -speed, 0},
                               .restitution = 0.5f);
        rig_step(rig, SECOND);
        assert_near(velocity_of(rig, ball).y, float_max(ground, 0.5f) * speed, 0.01);
    }
}

/// A ball that leaves at u flies for 2 u / g.
static void a_bounce_that_gravity_would_end_within_two_steps_is_dropped(Rig *rig) {
    while (rig_next(rig)) {
        float gravity = choose(rig, "gravity", 1.6f, G), steps = choose(rig, "steps", 1, 4);
        float leaving = 0.5f * gravity * steps * TICK, highest = 0;
        tp_world_def def = earth();
        def.gravity.y = -gravity;
        rig_begin(rig, def);
        tp_body ball = rig_add(rig, tp_sphere(0.5f), {0, 0.5f, 0}, .velocity = {0, -2 * leaving, 0},
                               .restitution = 0.5f);
        for (int tick = 0; tick < 8; tick++) {
            rig_step(rig, 1);
            highest = float_max(highest, position_of(rig, ball).y - 0.5f);
        }
        float apex = leaving * leaving / (2 * gravity);
        assert_near(highest, steps < 2 ? 0 : apex, 0.2f * apex);
    }
}

/// Friction takes mu (1 + e) v from the ball's speed along the ground, or the 2/7 that makes it
/// roll.
static void a_slanting_bounce_trades_speed_for_spin(Rig *rig) {
    while (rig_next(rig)) {
        float along = choose(rig, "speed along", 2, 20, 100),
              friction = choose(rig, "friction", 0.1f, 0.6f);
        tp_world_def def = space();
        def.has_ground = true;
        def.ground_friction = friction;
        rig_begin(rig, def);
        tp_body ball = rig_add(rig, tp_sphere(0.2f), {0, 0.5f, 0}, .velocity = {along, -10, 0},
                               .friction = friction, .restitution = 0.5f);
        rig_step(rig, 5);
        float lost = float_min(friction * 1.5f * 10, along * 2 / 7);
        assert_vec3_near(velocity_of(rig, ball), vec3(along - lost, 5, 0), 0.02);
        assert_vec3_near(spin_of(rig, ball), vec3(0, 0, -2.5f * lost / 0.2f), 0.2);
    }
}

static void check_cradle(Rig *rig, int kind) {
    while (rig_next(rig)) {
        int strikers = (int)choose(rig, "strikers", 1, 2);
        int count = (int)choose(rig, "balls", 5, 12);
        float speed = choose(rig, "speed", 2, 40), gap = choose(rig, "gap", 0, 1e-3f, 0.02f);
        rig_begin(rig, space());
        tp_body balls[12];
        for (int i = 0; i < count; i++) {
            bool strikes = i < strikers;
            balls[i] = rig_add(rig, shape_of_kind(kind, 0.25f),
                               {(float)i * (0.25f + gap) - (strikes ? 0.3f : 0), 0, 0},
                               .velocity = {strikes ? speed : 0, 0, 0}, .restitution = 1);
        }
        rig_step(rig, SECOND);
        for (int i = 0; i < count; i++)
            assert_vec3_near(velocity_of(rig, balls[i]),
                             vec3(i < count - strikers ? 0 : speed, 0, 0), 0.01f * speed);
    }
}

static void newtons_cradle_passes_on_as_many_balls_as_struck_it(Rig *rig) {
    check_cradle(rig, TP_SPHERE);
    check_cradle(rig, TP_CAPSULE);
}

static void a_touching_row_without_restitution_moves_on_as_one(Rig *rig) {
    while (rig_next(rig)) {
        tp_shape shape = shape_of_kind(choose_kind(rig), 0.2f);
        int count = (int)choose(rig, "bodies", 3, 8);
        float speed = choose(rig, "speed", 5, 50, 300);
        rig_begin(rig, space());
        tp_body row[8];
        for (int i = 0; i < count; i++)
            row[i] = rig_add(rig, shape, {i ? (float)(i - 1) * 0.2f : -0.5f, 0, 0},
                             .velocity = {i ? 0 : speed, 0, 0});
        rig_step(rig, 10 + (int)(40 / speed * SECOND));
        for (int i = 0; i < count; i++)
            assert_vec3_near(velocity_of(rig, row[i]), vec3(speed / (float)count, 0, 0),
                             0.01f * speed);
    }
}

/// They leave at 30 degrees to either side, at 2 sqrt(3) / 5 of the speed, and it comes back at
/// 1/5.
static void a_ball_that_strikes_two_at_once_parts_them_evenly(Rig *rig) {
    while (rig_next(rig)) {
        float speed = choose(rig, "speed", 3, 30, 300);
        rig_begin(rig, space());
        tp_body left = rig_add(rig, tp_sphere(0.5f), {0, 0, 0.5f}),
                right = rig_add(rig, tp_sphere(0.5f), {0, 0, -0.5f});
        tp_body cue =
            rig_add(rig, tp_sphere(0.5f), {-2, 0, 0}, .velocity = {speed, 0, 0}, .restitution = 1);
        rig_step(rig, SECOND);
        assert_vec3_near(velocity_of(rig, cue), vec3(-0.2f * speed, 0, 0), 0.01f * speed);
        assert_vec3_near(velocity_of(rig, left), vec3_scale(vec3(3, 0, sqrtf(3)), speed / 5),
                         0.01f * speed);
        assert_vec3_near(velocity_of(rig, right), vec3_scale(vec3(3, 0, -sqrtf(3)), speed / 5),
                         0.01f * speed);
    }
}

static void a_ball_bounces_off_a_resting_crate_as_it_does_off_the_ground(Rig *rig) {
    while (rig_next(rig)) {
        int crates = (int)choose(rig, "crates", 1, 3);
        float mass = choose(rig, "ball's mass", 0.1f, 1, 20);
        rig_begin(rig, earth());
        for (int i = 0; i < crates; i++)
            rig_add(rig, tp_box(1, 1, 1), {0, 0.5f + (float)i, 0}, .friction = ROUGH);
        tp_body ball = rig_add(rig, tp_sphere(0.25f), {0, (float)crates + 2.25f, 0}, .mass = mass,
                               .restitution = 0.8f);
        rig_step(rig, 45);
        float top = 0;
        for (int tick = 0; tick < 45; tick++) {
            rig_step(rig, 1);
            top = float_max(top, position_of(rig, ball).y - (float)crates - 0.25f);
        }
        assert_near(top, 2 * 0.8 * 0.8, 0.04);
    }
}

static void the_overlap_from_a_hit_is_shallow_and_soon_gone(Rig *rig) {
    while (rig_next(rig)) {
        Solid target = {.shape = shape_of_kind(choose_kind(rig), choose(rig, "size", 0.3f, 2)),
                        .turn = random_orientation(&rig->random),
                        .mass = 8,
                        .friction = ROUGH};
        float speed = choose(rig, "speed", 10, 50);
        Solid ball = {.shape = tp_sphere(0.3f),
                      {-3 - random_between(&rig->random, 0, 1), 0.05f, 0},
                      .velocity = {speed, 0, 0},
                      .mass = choose(rig, "mass", 1.5f, 200),
                      .friction = ROUGH,
                      .restitution = 0.1f};
        choose_below(rig, "trial", 10);
        rig_begin(rig, space());
        tp_body a = rig_add_solid(rig, target), b = rig_add_solid(rig, ball);
        float thinner = float_min(inner_radius(target.shape), ball.shape.radius);
        for (int tick = 0; tick < 45; tick++) {
            rig_step(rig, 1);
            Separation gap = separation(solid_now(rig, a, target), solid_now(rig, b, ball));
            assert_at_least(gap.distance, tick < 35 ? -0.55f * thinner : -0.01f);
        }
    }
}

static void a_heavy_cube_that_lands_squarely_on_a_light_body_stops_dead(Rig *rig) {
    while (rig_next(rig)) {
        float height = choose(rig, "height", 0.02f, 1), speed = choose(rig, "speed", 10, 100);
        rig_begin(rig, earth());
        rig_add(rig, tp_box(1, height, 1), {0, height / 2, 0}, .friction = ROUGH);
        tp_body cube =
            rig_add(rig, tp_box(1, 1, 1), {0, height + 2.7f, 0}, .velocity = {0, -speed, 0},
                    .mass = choose(rig, "mass", 10, 100, 1000), .friction = ROUGH);
        for (int tick = 0; tick < SECOND; tick++) {
            rig_step(rig, 1);
            Vec3 velocity = velocity_of(rig, cube);
            assert_at_most(vec3_length(vec3(velocity.x, float_max(velocity.y, 0), velocity.z)),
                           0.01f * speed);
        }
        assert_vec3_near(position_of(rig, cube), vec3(0, height + 0.5f, 0), 0.05);
    }
}

static void lossless_twins_swap_speeds_wherever_in_the_step_they_meet(Rig *rig) {
    enum { PHASES = 100 };
    while (rig_next(rig)) {
        tp_shape shape = shape_of_kind(choose_kind(rig), 0.2f);
        float speed = choose(rig, "speed", 0.02f, 0.05f, 0.5f, 1.2f, 3);
        rig_begin(rig, space());
        tp_body struck[PHASES];
        for (int i = 0; i < PHASES; i++) {
            float gap = speed * TICK * (10 + (float)i / PHASES);
            rig_add(rig, shape, {-0.2f - gap, 0, (float)i}, .velocity = {speed, 0, 0},
                    .restitution = 1);
            struck[i] = rig_add(rig, shape, {0, 0, (float)i});
        }
        rig_step(rig, 15);
        for (int i = 0; i < PHASES; i++)
            assert_near(velocity_of(rig, struck[i]).x, speed, 0.005f * speed);
    }
}

static void a_lossless_body_goes_on_bouncing_from_a_small_height(Rig *rig) {
    while (rig_next(rig)) {
        tp_shape shape = shape_of_kind(choose_kind(rig), 0.2f);
        float height = choose(rig, "height", 0.02f, 0.05f);
        rig_begin(rig, earth());
        rig_add(rig, shape, {0, 0.1f + height, 0}, lying(), .restitution = 1);
        double start = rig_energy(rig);
        rig_step(rig, 30 * SECOND);
        assert_near(rig_energy(rig), start, 0.03f * G * height);
    }
}

static void smooth_lossless_balls_in_a_room_keep_their_energy_and_do_not_spin(Rig *rig) {
    while (rig_next(rig)) {
        int count = (int)choose(rig, "balls", 2, 3, 8);
        float speed = choose(rig, "speed", 3, 30), heavy = choose(rig, "mass", 1, 100);
        rig_begin(rig, space());
        rig_add_room(rig, 1, 1, 0);
        tp_body balls[8];
        for (int i = 0; i < count; i++)
            balls[i] =
                rig_add(rig, tp_sphere(0.15f),
                        {i & 1 ? 0.25f : -0.25f, i & 2 ? 0.25f : -0.25f, i & 4 ? 0.25f : -0.25f},
                        .velocity = vec3_scale(random_direction(&rig->random), speed),
                        .mass = i % 2 ? heavy : 1, .restitution = 1);
        double start = rig_energy(rig);
        rig_step(rig, 5 * SECOND);
        assert_near(rig_energy(rig), start, 0.01 * start);
        for (int i = 0; i < count; i++)
            assert_at_most(0.15f * vec3_length(spin_of(rig, balls[i])), 0.01f * speed);
    }
}

/// At 10,000 to 1 that takes 314 hits (Galperin, 2003), most of them within a few substeps.
static void a_heavy_ball_rebounds_from_a_light_one_that_it_traps_against_a_wall(Rig *rig) {
    while (rig_next(rig)) {
        float mass = choose(rig, "mass", 100, 1e4f), speed = choose(rig, "speed", 0.5f, 3);
        rig_begin(rig, space());
        rig_add(rig, tp_box(1, 4, 4), {-0.5f, 0, 0}, .fixed = true);
        rig_add(rig, tp_sphere(0.2f), {1, 0, 0}, .restitution = 1);
        tp_body heavy = rig_add(rig, tp_sphere(0.2f), {1.6f, 0, 0}, .velocity = {-speed, 0, 0},
                                .mass = mass, .restitution = 1);
        rig_step(rig, (int)(5 * SECOND / speed));
        assert_near(velocity_of(rig, heavy).x, speed, 0.01f * speed);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        rig_test(a_head_on_hit_gives_the_textbook_speeds),
        rig_test(an_off_centre_hit_gives_the_textbook_impulse),
        rig_test(a_glancing_ball_sends_its_twin_along_the_line_of_centres),
        rig_test(a_shape_that_lands_flat_bounces_straight_up),
        rig_test(a_heavy_cube_that_lands_squarely_on_a_light_body_stops_dead),
        rig_test(a_pair_bounces_by_the_larger_restitution_at_any_speed),
        rig_test(a_bounce_that_gravity_would_end_within_two_steps_is_dropped),
        rig_test(a_slanting_bounce_trades_speed_for_spin),
        rig_test(newtons_cradle_passes_on_as_many_balls_as_struck_it),
        rig_test(a_touching_row_without_restitution_moves_on_as_one),
        rig_test(a_ball_that_strikes_two_at_once_parts_them_evenly),
        rig_test(a_ball_bounces_off_a_resting_crate_as_it_does_off_the_ground),
        rig_test(the_overlap_from_a_hit_is_shallow_and_soon_gone),
        rig_test(lossless_twins_swap_speeds_wherever_in_the_step_they_meet),
        rig_test(a_lossless_body_goes_on_bouncing_from_a_small_height),
        rig_test(smooth_lossless_balls_in_a_room_keep_their_energy_and_do_not_spin),
        rig_test(a_heavy_ball_rebounds_from_a_light_one_that_it_traps_against_a_wall),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
