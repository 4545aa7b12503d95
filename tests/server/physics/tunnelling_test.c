// Nothing passes through anything.

#include "tests/server/physics/reference.h"

/// A shape that is thrown along X, from 1 to 2 ticks short of `x`.
static Solid thrown_at(Lab *lab, float x, tp_shape shape, float speed) {
    float start = x - outer_radius(shape) - random_between(&lab->random, 1, 2) * speed * TICK;
    return (Solid){.shape = shape,
                   {start, 0, 0},
                   random_orientation(&lab->random),
                   {speed, 0, 0},
                   .friction = ROUGH};
}

static void the_thinnest_wall_stops_any_shape_at_any_speed_and_spin(Lab *lab) {
    while (lab_next(lab)) {
        tp_shape shape = shape_of_kind(choose_kind(lab), choose(lab, "size", TP_MIN_SIZE, 0.2f, 3));
        Solid shot = thrown_at(lab, 0, shape, choose(lab, "speed", 5, 100, TP_MAX_SPEED));
        shot.spin = vec3_scale(random_direction(&lab->random), choose(lab, "spin", 0, 100));
        shot.restitution = choose(lab, "restitution", 0, 0.9f);
        choose_below(lab, "trial", 4);
        lab_begin(lab, space());
        lab_add(lab, tp_box(TP_MIN_SIZE, 1000, 1000), ZERO, .friction = ROUGH, .fixed = true);
        tp_body body = lab_add_solid(lab, shot);
        for (int tick = 0; tick < 15; tick++) {
            lab_step(lab, 1);
            assert_at_most(position_of(lab, body).x, -0.5f * inner_radius(shape));
        }
    }
}

static void the_ground_stops_any_shape_at_any_speed_and_spin(Lab *lab) {
    while (lab_next(lab)) {
        Solid shot = {.shape = random_shape(&lab->random, choose_kind(lab), 0.02f, 4),
                      {0, 8, 0},
                      random_orientation(&lab->random),
                      .friction = ROUGH};
        shot.velocity =
            vec3_scale(vec3(0.6f, -0.8f, 0), choose(lab, "speed", 30, 200, TP_MAX_SPEED));
        shot.spin = vec3_scale(random_direction(&lab->random), choose(lab, "spin", 0, 50));
        choose_below(lab, "trial", 10);
        lab_begin(lab, earth());
        tp_body body = lab_add_solid(lab, shot);
        for (int tick = 0; tick < 40; tick++) {
            lab_step(lab, 1);
            Solid now = solid_now(lab, body, shot);
            assert_at_least(now.at.y - reach_along(now, Y_AXIS),
                            -float_max(inner_radius(shot.shape), 0.02f));
        }
    }
}

static void shots_whose_paths_cross_meet(Lab *lab) {
    while (lab_next(lab)) {
        int kinds[2];
        for (int i = 0; i < 2; i++) kinds[i] = choose_kind(lab);
        float size = choose(lab, "size", 0.02f, 0.4f), speed = choose(lab, "speed", 100, 900);
        float angle = choose(lab, "angle", PI, PI / 2, 0.5f),
              time = random_between(&lab->random, 2, 3) * TICK;
        choose_below(lab, "trial", 5);
        lab_begin(lab, space());
        const Vec3 velocities[2] = {{speed, 0, 0}, {speed * cosf(angle), speed * sinf(angle), 0}};
        tp_body body = {0};
        for (int i = 0; i < 2; i++)
            body = lab_add(lab, shape_of_kind(kinds[i], size), vec3_scale(velocities[i], -time),
                           random_orientation(&lab->random), velocities[i], .friction = ROUGH);
        lab_step(lab, 5);
        // A square hit takes half of the closing speed, and the most slanting a fifth of that.
        assert_at_least(vec3_distance(velocity_of(lab, body), velocities[1]),
                        0.05f * vec3_distance(velocities[0], velocities[1]));
    }
}

static void a_shot_carries_a_row_of_light_plates_before_it(Lab *lab) {
    while (lab_next(lab)) {
        Solid shot = thrown_at(lab, -0.01f, shape_of_kind(choose_kind(lab), 0.2f),
                               choose(lab, "speed", 20, 100, 800));
        shot.turn = quat_identity();
        shot.mass = choose(lab, "mass", 0.1f, 200);
        int count = (int)choose(lab, "plates", 1, 8);
        float pitch = choose(lab, "pitch", 0.05f, 0.5f);
        lab_begin(lab, space());
        tp_body row[9] = {lab_add_solid(lab, shot)};
        for (int i = 1; i <= count; i++)
            row[i] = lab_add(lab, tp_box(0.02f, 2, 2), {(float)(i - 1) * pitch, 0, 0},
                             .mass = 0.05f, .friction = ROUGH);
        for (int tick = 0; tick < 12; tick++) {
            lab_step(lab, 1);
            for (int i = 1; i <= count; i++)
                assert_at_least(position_of(lab, row[i]).x - position_of(lab, row[i - 1]).x, 0.005);
        }
        assert_near(lab_momentum(lab).x, shot.mass * shot.velocity.x,
                    1e-3f * shot.mass * shot.velocity.x);
    }
}

static void a_struck_body_is_not_driven_through_the_wall_behind_it(Lab *lab) {
    while (lab_next(lab)) {
        tp_shape shape = shape_of_kind(choose_kind(lab), 0.3f);
        float x = -0.16f - choose(lab, "clearance", 0, 0.3f);
        Solid shot = thrown_at(lab, x - 0.15f, tp_box(1, 3, 3), choose(lab, "speed", 10, 50, 300));
        shot.turn = quat_identity();
        shot.mass = choose(lab, "mass", 1, 200, 1000);
        lab_begin(lab, space());
        lab_add(lab, tp_box(0.02f, 1000, 1000), ZERO, .friction = ROUGH, .fixed = true);
        tp_body light = lab_add(lab, shape, {x, 0, 0}, .friction = ROUGH),
                heavy = lab_add_solid(lab, shot);
        for (int tick = 0; tick < 40; tick++) {
            lab_step(lab, 1);
            assert_at_most(position_of(lab, light).x, -0.05);
            assert_at_most(position_of(lab, heavy).x, -0.5);
        }
    }
}

static void the_tip_of_a_spinning_plank_strikes_what_is_in_its_way(Lab *lab) {
    while (lab_next(lab)) {
        tp_shape plank =
            choose_below(lab, "round", 2) ? tp_capsule(0.025f, 4) : tp_box(0.05f, 4, 0.3f);
        tp_shape shape = shape_of_kind(choose_kind(lab), 0.05f);
        float spin = choose(lab, "spin", 10, 60, 300),
              angle = random_between(&lab->random, 0.3f, 3);
        bool fixed = choose_below(lab, "fixed", 2);
        choose_below(lab, "trial", 4);
        lab_begin(lab, space());
        tp_body blade = lab_add(lab, plank, ZERO, .spin = {0, 0, spin}, .mass = 50);
        tp_body body = lab_add(lab, shape, {-1.9f * sinf(angle), 1.9f * cosf(angle), 0},
                               .mass = 0.1f, .fixed = fixed);
        lab_step(lab, (int)(angle / spin * SECOND) + 2);
        // A fixed point at r leaves the plank 1 / (1 + 12 r^2 / l^2) of its spin, which is 0.27.
        if (fixed)
            assert_at_most(spin_of(lab, blade).z, 0.5f * spin);
        else
            assert_at_least(speed_of(lab, body), 0.5f * 1.9f * spin);
    }
}

static void a_shot_into_a_wedge_stays_between_its_walls(Lab *lab) {
    while (lab_next(lab)) {
        Solid shot = thrown_at(lab, -5, shape_of_kind(choose_kind(lab), 0.2f),
                               choose(lab, "speed", 20, 100, 600));
        shot.at.y = 0.05f;
        shot.restitution = choose(lab, "restitution", 0, 0.5f, 1);
        shot.friction = choose(lab, "friction", 0, ROUGH);
        float half_angle = choose(lab, "half angle", 0.1f, 0.3f, PI / 4);
        lab_begin(lab, space());
        Quat walls[2];
        for (int i = 0; i < 2; i++) {
            walls[i] = quat_from_axis_angle(Z_AXIS, i ? half_angle : -half_angle);
            lab_add(lab, tp_box(2000, 0.02f, 2000), ZERO, walls[i], .friction = ROUGH,
                    .fixed = true);
        }
        tp_body body = lab_add_solid(lab, shot);
        double energy = lab_energy(lab);
        for (int tick = 0; tick < 40; tick++) {
            lab_step(lab, 1);
            assert_at_most(quat_unrotate(walls[0], position_of(lab, body)).y, -0.05);
            assert_at_least(quat_unrotate(walls[1], position_of(lab, body)).y, 0.05);
            assert_at_most(lab_energy(lab), 1.01 * energy);
        }
    }
}

static void a_fixed_wire_stops_a_plank_and_a_rod(Lab *lab) {
    while (lab_next(lab)) {
        tp_shape shape =
            choose_below(lab, "round", 2) ? tp_capsule(0.01f, 2) : tp_box(0.02f, 2, 0.02f);
        tp_shape wire =
            choose_below(lab, "round wire", 2) ? tp_capsule(0.005f, 9) : tp_box(0.01f, 9, 0.01f);
        Solid shot = thrown_at(lab, 0, shape, choose(lab, "speed", 30, 300, TP_MAX_SPEED));
        shot.turn = quat_identity();
        lab_begin(lab, space());
        lab_add(lab, wire, ZERO, quat_from_axis_angle(X_AXIS, choose(lab, "angle", 0.3f, PI / 2)),
                .fixed = true);
        tp_body body = lab_add_solid(lab, shot);
        lab_step(lab, 10);
        assert_at_most(position_of(lab, body).x, -0.01);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        lab_test(the_thinnest_wall_stops_any_shape_at_any_speed_and_spin),
        lab_test(the_ground_stops_any_shape_at_any_speed_and_spin),
        lab_test(shots_whose_paths_cross_meet),
        lab_test(a_shot_carries_a_row_of_light_plates_before_it),
        lab_test(a_struck_body_is_not_driven_through_the_wall_behind_it),
        lab_test(the_tip_of_a_spinning_plank_strikes_what_is_in_its_way),
        lab_test(a_shot_into_a_wedge_stays_between_its_walls),
        lab_test(a_fixed_wire_stops_a_plank_and_a_rod),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
