// Single impacts, against the textbook.

#include "tests/server/physics/reference.h"

static void a_head_on_hit_gives_the_textbook_speeds(Lab *lab) {
    while (lab_next(lab)) {
        int kind_a = choose_kind(lab), kind_b = choose_kind(lab);
        float size = choose(lab, "size", 0.02f, 1, 30),
              mass = choose(lab, "mass", 1e-3f, 1, 7, 1e3f);
        float speed = choose(lab, "speed", 2, 30, 450), e = choose(lab, "restitution", 0, 0.5f, 1);
        float start = -size - random_between(&lab->random, 1, 2) * speed * TICK;
        lab_begin(lab, space());
        tp_body a = lab_add(lab, shape_of_kind(kind_a, size), {start, 0, 0},
                            .velocity = {speed, 0, 0}, .mass = mass, .restitution = e);
        tp_body b = lab_add(lab, shape_of_kind(kind_b, size), ZERO);
        lab_step(lab, 4);
        float impulse = (1 + e) * speed * mass / (mass + 1);
        assert_vec3_near(velocity_of(lab, a), vec3(speed - impulse / mass, 0, 0), 0.005f * speed);
        assert_vec3_near(velocity_of(lab, b), vec3(impulse, 0, 0), 0.005f * speed);
    }
}

/// j = (1 + e) v / (1/m + 1/M + (r x n) . I^-1 (r x n)), for a ball that comes in along the normal.
static void an_off_centre_hit_gives_the_textbook_impulse(Lab *lab) {
    while (lab_next(lab)) {
        Solid target = {.shape = random_shape(&lab->random, choose_kind(lab), 0.3f, 2), .mass = 8};
        target.turn = random_orientation(&lab->random);
        float speed = choose(lab, "speed", 3, 20, 200), e = choose(lab, "restitution", 0.5f, 1);
        choose_below(lab, "trial", 20);
        Solid ball = {.shape = tp_sphere(0.1f), .mass = 0.5f, .restitution = e};
        ball.at = vec3_scale(random_direction(&lab->random), outer_radius(target.shape) + 0.11f);
        Separation gap = separation(target, ball);
        Vec3 n = gap.normal, touch = vec3_add_scaled(ball.at, n, (float)-gap.distance);
        ball.at = vec3_add_scaled(touch, n, random_between(&lab->random, 1, 1.9f) * speed * TICK);
        ball.velocity = vec3_scale(n, -speed);

        lab_begin(lab, space());
        tp_body a = lab_add_solid(lab, target), b = lab_add_solid(lab, ball);
        lab_step(lab, 2);
        Vec3 lever = vec3_cross(touch, n);
        float give =
            1 / ball.mass + 1 / target.mass + vec3_dot(lever, apply_inverse_inertia(target, lever));
        float impulse = (1 + e) * speed / give;
        assert_vec3_near(velocity_of(lab, b), vec3_scale(n, impulse / ball.mass - speed),
                         0.01f * speed);
        assert_vec3_near(apply_inertia(solid_now(lab, a, target), spin_of(lab, a)),
                         vec3_scale(lever, -impulse), 0.01f * impulse * outer_radius(target.shape));
    }
}

static void a_glancing_ball_sends_its_twin_along_the_line_of_centres(Lab *lab) {
    while (lab_next(lab)) {
        float sine = choose(lab, "sine", 0.2f, 0.5f, 0.8f, 0.95f), cosine = sqrtf(1 - sine * sine);
        float speed = choose(lab, "speed", 5, 50, 500), size = choose(lab, "size", 0.057f, 1);
        float start = -size - choose(lab, "ticks away", 1.1f, 1.5f, 1.9f) * speed * TICK;
        lab_begin(lab, space());
        lab_add(lab, tp_sphere(size / 2), {start, -size * sine, 0}, .velocity = {speed, 0, 0},
                .restitution = 1);
        tp_body twin = lab_add(lab, tp_sphere(size / 2), ZERO);
        lab_step(lab, 15);
        assert_vec3_near(velocity_of(lab, twin), vec3_scale(vec3(cosine, sine, 0), speed * cosine),
                         0.02f * speed);
    }
}

static void a_shape_that_lands_flat_bounces_straight_up(Lab *lab) {
    while (lab_next(lab)) {
        tp_shape shape = shape_of_kind(choose_kind(lab), choose(lab, "size", 0.05f, 1, 10));
        float speed = choose(lab, "speed", 2, 20, 300), e = choose(lab, "restitution", 0, 0.6f, 1);
        tp_world_def def = space();
        def.has_ground = true;
        lab_begin(lab, def);
        tp_body body = lab_add(lab, shape, {0, inner_radius(shape) + 1.3f * speed * TICK, 0},
                               lying(), {0, -speed, 0}, .friction = ROUGH, .restitution = e);
        lab_step(lab, 3);
        assert_vec3_near(velocity_of(lab, body), vec3(0, e * speed, 0), 0.005f * speed);
        assert_at_most(vec3_length(spin_of(lab, body)) * outer_radius(shape), 0.005f * speed);
        assert_near(position_of(lab, body).y, inner_radius(shape) + 1.7f * e * speed * TICK,
                    1e-3f + 0.01f * speed * TICK);
    }
}

static void
a_pair_bounces_by_the_larger_restitution_and_not_at_all_below_a_metre_a_second(Lab *lab) {
    while (lab_next(lab)) {
        float speed = choose(lab, "speed", 0.3f, 0.95f, 1.05f, 5),
              ground = choose(lab, "ground", 0.2f, 0.8f);
        tp_world_def def = space();
        def.has_ground = true;
        def.ground_restitution = ground;
        lab_begin(lab, def);
        tp_body ball = lab_add(lab, tp_sphere(0.5f), {0, 0.6f, 0}, .velocity = {0, -speed, 0},
                               .restitution = 0.5f);
        lab_step(lab, SECOND);
        assert_near(velocity_of(lab, ball).y, speed < 1 ? 0 : float_max(ground, 0.5f) * speed,
                    0.01);
    }
}

/// Friction takes mu (1 + e) v from the ball's speed along the ground, or the 2/7 that makes it
/// roll.
static void a_slanting_bounce_trades_speed_for_spin(Lab *lab) {
    while (lab_next(lab)) {
        float along = choose(lab, "speed along", 2, 20, 100),
              friction = choose(lab, "friction", 0.1f, 0.6f);
        tp_world_def def = space();
        def.has_ground = true;
        def.ground_friction = friction;
        lab_begin(lab, def);
        tp_body ball = lab_add(lab, tp_sphere(0.2f), {0, 0.5f, 0}, .velocity = {along, -10, 0},
                               .friction = friction, .restitution = 0.5f);
        lab_step(lab, 5);
        float lost = float_min(friction * 1.5f * 10, along * 2 / 7);
        assert_vec3_near(velocity_of(lab, ball), vec3(along - lost, 5, 0), 0.02);
        assert_vec3_near(spin_of(lab, ball), vec3(0, 0, -2.5f * lost / 0.2f), 0.2);
    }
}

static void check_cradle(Lab *lab, int kind) {
    while (lab_next(lab)) {
        int strikers = (int)choose(lab, "strikers", 1, 2);
        int count = (int)choose(lab, "balls", 5, 12);
        float speed = choose(lab, "speed", 2, 40), gap = choose(lab, "gap", 0, 1e-3f, 0.02f);
        lab_begin(lab, space());
        tp_body balls[12];
        for (int i = 0; i < count; i++) {
            bool strikes = i < strikers;
            balls[i] = lab_add(lab, shape_of_kind(kind, 0.25f),
                               {(float)i * (0.25f + gap) - (strikes ? 0.3f : 0), 0, 0},
                               .velocity = {strikes ? speed : 0, 0, 0}, .restitution = 1);
        }
        lab_step(lab, SECOND);
        for (int i = 0; i < count; i++)
            assert_vec3_near(velocity_of(lab, balls[i]),
                             vec3(i < count - strikers ? 0 : speed, 0, 0), 0.01f * speed);
    }
}

static void newtons_cradle_passes_on_as_many_balls_as_struck_it(Lab *lab) {
    check_cradle(lab, TP_SPHERE);
    check_cradle(lab, TP_CAPSULE);
}

static void check_row_moves_as_one(Lab *lab, float gap) {
    while (lab_next(lab)) {
        tp_shape shape = shape_of_kind(choose_kind(lab), 0.2f);
        int count = (int)choose(lab, "bodies", 3, 8);
        float speed = choose(lab, "speed", 5, 50, 300);
        lab_begin(lab, space());
        tp_body row[8];
        for (int i = 0; i < count; i++)
            row[i] = lab_add(lab, shape, {i ? (float)(i - 1) * (0.2f + gap) : -0.5f, 0, 0},
                             .velocity = {i ? 0 : speed, 0, 0});
        lab_step(lab, 10 + (int)(40 / speed * SECOND));
        for (int i = 0; i < count; i++)
            assert_vec3_near(velocity_of(lab, row[i]), vec3(speed / (float)count, 0, 0),
                             0.01f * speed);
    }
}

static void a_touching_row_without_restitution_moves_on_as_one(Lab *lab) {
    check_row_moves_as_one(lab, 0);
}

/// They leave at 30 degrees to either side, at 2 sqrt(3) / 5 of the speed, and it comes back at
/// 1/5.
static void a_ball_that_strikes_two_at_once_parts_them_evenly(Lab *lab) {
    while (lab_next(lab)) {
        float speed = choose(lab, "speed", 3, 30, 300);
        lab_begin(lab, space());
        tp_body left = lab_add(lab, tp_sphere(0.5f), {0, 0, 0.5f}),
                right = lab_add(lab, tp_sphere(0.5f), {0, 0, -0.5f});
        tp_body cue =
            lab_add(lab, tp_sphere(0.5f), {-2, 0, 0}, .velocity = {speed, 0, 0}, .restitution = 1);
        lab_step(lab, SECOND);
        assert_vec3_near(velocity_of(lab, cue), vec3(-0.2f * speed, 0, 0), 0.01f * speed);
        assert_vec3_near(velocity_of(lab, left), vec3_scale(vec3(3, 0, sqrtf(3)), speed / 5),
                         0.01f * speed);
        assert_vec3_near(velocity_of(lab, right), vec3_scale(vec3(3, 0, -sqrtf(3)), speed / 5),
                         0.01f * speed);
    }
}

static void a_ball_bounces_off_a_resting_crate_as_it_does_off_the_ground(Lab *lab) {
    while (lab_next(lab)) {
        int crates = (int)choose(lab, "crates", 1, 3);
        float mass = choose(lab, "ball's mass", 0.1f, 1, 20);
        lab_begin(lab, earth());
        for (int i = 0; i < crates; i++)
            lab_add(lab, tp_box(1, 1, 1), {0, 0.5f + (float)i, 0}, .friction = ROUGH);
        tp_body ball = lab_add(lab, tp_sphere(0.25f), {0, (float)crates + 2.25f, 0}, .mass = mass,
                               .restitution = 0.8f);
        lab_step(lab, 45);
        float top = 0;
        for (int tick = 0; tick < 45; tick++) {
            lab_step(lab, 1);
            top = float_max(top, position_of(lab, ball).y - (float)crates - 0.25f);
        }
        assert_near(top, 2 * 0.8 * 0.8, 0.04);
    }
}

static void the_overlap_from_a_hit_is_shallow_and_soon_gone(Lab *lab) {
    while (lab_next(lab)) {
        Solid target = {.shape = shape_of_kind(choose_kind(lab), choose(lab, "size", 0.3f, 2)),
                        .turn = random_orientation(&lab->random),
                        .mass = 8,
                        .friction = ROUGH};
        float speed = choose(lab, "speed", 10, 50);
        Solid ball = {.shape = tp_sphere(0.3f),
                      {-3 - random_between(&lab->random, 0, 1), 0.05f, 0},
                      .velocity = {speed, 0, 0},
                      .mass = choose(lab, "mass", 1.5f, 200),
                      .friction = ROUGH,
                      .restitution = 0.1f};
        choose_below(lab, "trial", 10);
        lab_begin(lab, space());
        tp_body a = lab_add_solid(lab, target), b = lab_add_solid(lab, ball);
        float thinner = float_min(inner_radius(target.shape), ball.shape.radius);
        for (int tick = 0; tick < 45; tick++) {
            lab_step(lab, 1);
            Separation gap = separation(solid_now(lab, a, target), solid_now(lab, b, ball));
            assert_at_least(gap.distance, tick < 35 ? -0.55f * thinner : -0.01f);
        }
    }
}

static void a_heavy_cube_that_lands_squarely_on_a_light_body_stops_dead(Lab *lab) {
    while (lab_next(lab)) {
        float height = choose(lab, "height", 0.02f, 1), speed = choose(lab, "speed", 10, 100);
        lab_begin(lab, earth());
        lab_add(lab, tp_box(1, height, 1), {0, height / 2, 0}, .friction = ROUGH);
        tp_body cube =
            lab_add(lab, tp_box(1, 1, 1), {0, height + 2.7f, 0}, .velocity = {0, -speed, 0},
                    .mass = choose(lab, "mass", 10, 100, 1000), .friction = ROUGH);
        for (int tick = 0; tick < SECOND; tick++) {
            lab_step(lab, 1);
            Vec3 velocity = velocity_of(lab, cube);
            assert_at_most(vec3_length(vec3(velocity.x, float_max(velocity.y, 0), velocity.z)),
                           0.01f * speed);
        }
        assert_vec3_near(position_of(lab, cube), vec3(0, height + 0.5f, 0), 0.05);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        lab_test(a_head_on_hit_gives_the_textbook_speeds),
        lab_test(an_off_centre_hit_gives_the_textbook_impulse),
        lab_test(a_glancing_ball_sends_its_twin_along_the_line_of_centres),
        lab_test(a_shape_that_lands_flat_bounces_straight_up),
        lab_test(a_heavy_cube_that_lands_squarely_on_a_light_body_stops_dead),
        lab_test(a_pair_bounces_by_the_larger_restitution_and_not_at_all_below_a_metre_a_second),
        lab_test(a_slanting_bounce_trades_speed_for_spin),
        lab_test(newtons_cradle_passes_on_as_many_balls_as_struck_it),
        lab_test(a_touching_row_without_restitution_moves_on_as_one),
        lab_test(a_ball_that_strikes_two_at_once_parts_them_evenly),
        lab_test(a_ball_bounces_off_a_resting_crate_as_it_does_off_the_ground),
        lab_test(the_overlap_from_a_hit_is_shallow_and_soon_gone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
