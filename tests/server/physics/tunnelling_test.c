// Nothing passes through anything.

#include "tests/server/physics/reference.h"

/// A shape that is thrown along X, from 1 to 2 ticks short of `x`.
static Solid thrown_at(Rig *rig, float x, tp_shape shape, float speed) {
    float start = x - outer_radius(shape) - random_between(&rig->random, 1, 2) * speed * TICK;
    return (Solid){.shape = shape,
                   {start, 0, 0},
                   random_orientation(&rig->random),
                   {speed, 0, 0},
                   .friction = ROUGH};
}

static void the_thinnest_wall_stops_any_shape_at_any_speed_and_spin(Rig *rig) {
    while (rig_next(rig)) {
        tp_shape shape = shape_of_kind(choose_kind(rig), choose(rig, "size", TP_MIN_SIZE, 0.2f, 3));
        Solid shot = thrown_at(rig, 0, shape, choose(rig, "speed", 5, 100, TP_MAX_SPEED));
        shot.spin = vec3_scale(random_direction(&rig->random), choose(rig, "spin", 0, 100));
        shot.restitution = choose(rig, "restitution", 0, 0.9f);
        choose_below(rig, "trial", 4);
        rig_begin(rig, space());
        rig_add(rig, tp_box(TP_MIN_SIZE, 1000, 1000), ZERO, .friction = ROUGH, .fixed = true);
        tp_body body = rig_add_solid(rig, shot);
        for (int tick = 0; tick < 15; tick++) {
            rig_step(rig, 1);
            assert_at_most(position_of(rig, body).x, -0.5f * inner_radius(shape));
        }
    }
}

static void the_ground_stops_any_shape_at_any_speed_and_spin(Rig *rig) {
    while (rig_next(rig)) {
        Solid shot = {.shape = random_shape(&rig->random, choose_kind(rig), 0.02f, 4),
                      {0, 8, 0},
                      random_orientation(&rig->random),
                      .friction = ROUGH};
        shot.velocity =
            vec3_scale(vec3(0.6f, -0.8f, 0), choose(rig, "speed", 30, 200, TP_MAX_SPEED));
        shot.spin = vec3_scale(random_direction(&rig->random), choose(rig, "spin", 0, 50));
        choose_below(rig, "trial", 10);
        rig_begin(rig, earth());
        tp_body body = rig_add_solid(rig, shot);
        for (int tick = 0; tick < 40; tick++) {
            rig_step(rig, 1);
            Solid now = solid_now(rig, body, shot);
            assert_at_least(now.at.y - reach_along(now, Y_AXIS),
                            -float_max(inner_radius(shot.shape), 0.02f));
        }
    }
}

static void shots_whose_paths_cross_meet(Rig *rig) {
    while (rig_next(rig)) {
        int kinds[2];
        for (int i = 0; i < 2; i++) kinds[i] = choose_kind(rig);
        float size = choose(rig, "size", 0.02f, 0.4f), speed = choose(rig, "speed", 100, 900);
        float angle = choose(rig, "angle", PI, PI / 2, 0.5f),
              time = random_between(&rig->random, 2, 3) * TICK;
        choose_below(rig, "trial", 5);
        rig_begin(rig, space());
        const Vec3 velocities[2] = {{speed, 0, 0}, {speed * cosf(angle), speed * sinf(angle), 0}};
        tp_body body = {0};
        for (int i = 0; i < 2; i++)
            body = rig_add(rig, shape_of_kind(kinds[i], size), vec3_scale(velocities[i], -time),
                           random_orientation(&rig->random), velocities[i], .friction = ROUGH);
        rig_step(rig, 5);
        // A square hit takes half of the closing speed, and the most slanting a fifth of that.
        assert_at_least(vec3_distance(velocity_of(rig, body), velocities[1]),
                        0.05f * vec3_distance(velocities[0], velocities[1]));
    }
}

static void a_shot_carries_a_row_of_light_plates_before_it(Rig *rig) {
    while (rig_next(rig)) {
        Solid shot = thrown_at(rig, -0.01f, shape_of_kind(choose_kind(rig), 0.2f),
                               choose(rig, "speed", 20, 100, 800));
        shot.turn = quat_identity();
        shot.mass = choose(rig, "mass", 0.1f, 200);
        int count = (int)choose(rig, "plates", 1, 8);
        float pitch = choose(rig, "pitch", 0.05f, 0.5f);
        rig_begin(rig, space());
        tp_body row[9] = {rig_add_solid(rig, shot)};
        for (int i = 1; i <= count; i++)
            row[i] = rig_add(rig, tp_box(0.02f, 2, 2), {(float)(i - 1) * pitch, 0, 0},
                             .mass = 0.05f, .friction = ROUGH);
        for (int tick = 0; tick < 12; tick++) {
            rig_step(rig, 1);
            for (int i = 1; i <= count; i++)
                assert_at_least(position_of(rig, row[i]).x - position_of(rig, row[i - 1]).x, 0.005);
        }
        assert_near(rig_momentum(rig).x, shot.mass * shot.velocity.x,
                    1e-3f * shot.mass * shot.velocity.x);
    }
}

static void a_struck_body_is_not_driven_through_the_wall_behind_it(Rig *rig) {
    while (rig_next(rig)) {
        tp_shape shape = shape_of_kind(choose_kind(rig), 0.3f);
        float x = -0.16f - choose(rig, "clearance", 0, 0.3f);
        Solid shot = thrown_at(rig, x - 0.15f, tp_box(1, 3, 3), choose(rig, "speed", 10, 50, 300));
        shot.turn = quat_identity();
        shot.mass = choose(rig, "mass", 1, 200, 1000);
        rig_begin(rig, space());
        rig_add(rig, tp_box(0.02f, 1000, 1000), ZERO, .friction = ROUGH, .fixed = true);
        tp_body light = rig_add(rig, shape, {x, 0, 0}, .friction = ROUGH),
                heavy = rig_add_solid(rig, shot);
        for (int tick = 0; tick < 40; tick++) {
            rig_step(rig, 1);
            assert_at_most(position_of(rig, light).x, -0.05);
            assert_at_most(position_of(rig, heavy).x, -0.5);
        }
    }
}

static void the_tip_of_a_spinning_plank_strikes_what_is_in_its_way(Rig *rig) {
    while (rig_next(rig)) {
        tp_shape plank =
            choose_below(rig, "round", 2) ? tp_capsule(0.025f, 4) : tp_box(0.05f, 4, 0.3f);
        tp_shape shape = shape_of_kind(choose_kind(rig), 0.05f);
        float spin = choose(rig, "spin", 10, 60, 300),
              angle = random_between(&rig->random, 0.3f, 3);
        bool fixed = choose_below(rig, "fixed", 2);
        choose_below(rig, "trial", 4);
        rig_begin(rig, space());
        tp_body blade = rig_add(rig, plank, ZERO, .spin = {0, 0, spin}, .mass = 50);
        tp_body body = rig_add(rig, shape, {-1.9f * sinf(angle), 1.9f * cosf(angle), 0},
                               .mass = 0.1f, .fixed = fixed);
        rig_step(rig, (int)(angle / spin * SECOND) + 2);
        // A fixed point at r leaves the plank 1 / (1 + 12 r^2 / l^2) of its spin, which is 0.27.
        if (fixed)
            assert_at_most(spin_of(rig, blade).z, 0.5f * spin);
        else
            assert_at_least(speed_of(rig, body), 0.5f * 1.9f * spin);
    }
}

static void a_shot_into_a_wedge_stays_between_its_walls(Rig *rig) {
    while (rig_next(rig)) {
        Solid shot = thrown_at(rig, -5, shape_of_kind(choose_kind(rig), 0.2f),
                               choose(rig, "speed", 20, 100, 600));
        shot.at.y = 0.05f;
        shot.restitution = choose(rig, "restitution", 0, 0.5f, 1);
        shot.friction = choose(rig, "friction", 0, ROUGH);
        float half_angle = choose(rig, "half angle", 0.1f, 0.3f, PI / 4);
        rig_begin(rig, space());
        Quat walls[2];
        for (int i = 0; i < 2; i++) {
            walls[i] = quat_from_axis_angle(Z_AXIS, i ? half_angle : -half_angle);
            rig_add(rig, tp_box(2000, 0.02f, 2000), ZERO, walls[i], .friction = ROUGH,
                    .fixed = true);
        }
        tp_body body = rig_add_solid(rig, shot);
        double energy = rig_energy(rig);
        for (int tick = 0; tick < 40; tick++) {
            rig_step(rig, 1);
            assert_at_most(quat_unrotate(walls[0], position_of(rig, body)).y, -0.05);
            assert_at_least(quat_unrotate(walls[1], position_of(rig, body)).y, 0.05);
            assert_at_most(rig_energy(rig), 1.01 * energy);
        }
    }
}

static void a_fixed_wire_stops_a_plank_and_a_rod(Rig *rig) {
    while (rig_next(rig)) {
        tp_shape shape =
            choose_below(rig, "round", 2) ? tp_capsule(0.01f, 2) : tp_box(0.02f, 2, 0.02f);
        tp_shape wire =
            choose_below(rig, "round wire", 2) ? tp_capsule(0.005f, 9) : tp_box(0.01f, 9, 0.01f);
        Solid shot = thrown_at(rig, 0, shape, choose(rig, "speed", 30, 300, TP_MAX_SPEED));
        shot.turn = quat_identity();
        rig_begin(rig, space());
        rig_add(rig, wire, ZERO, quat_from_axis_angle(X_AXIS, choose(rig, "angle", 0.3f, PI / 2)),
                .fixed = true);
        tp_body body = rig_add_solid(rig, shot);
        rig_step(rig, 10);
        assert_at_most(position_of(rig, body).x, -0.01);
    }
}

/// The floor is the ground, or a fixed slab whose top is in the same place.
static void begin_with_floor(Rig *rig, float width) {
    tp_world_def def = earth();
    def.has_ground = choose_below(rig, "ground", 2);
    rig_begin(rig, def);
    if (!def.has_ground)
        rig_add(rig, tp_box(2 * width, 1, 2 * width), {0, -0.5f, 0}, .friction = 1, .fixed = true);
}

/// The paving makes the island too large for the substeps that the load calls for.
static void no_load_presses_a_light_body_into_the_floor(Rig *rig) {
    enum { SIDE = 24 };
    while (rig_next(rig)) {
        float size = choose(rig, "size", 0.05f, 0.5f);
        tp_shape shape = shape_of_kind(choose_kind(rig), size), cube = tp_box(size, size, size);
        begin_with_floor(rig, SIDE * size);
        for (int i = 0; i < SIDE * SIDE; i++) {
            int x = i % SIDE + 1, z = i / SIDE;
            rig_add(rig, cube, vec3_scale(vec3((float)x, 0.5f, (float)z), size), .mass = 0.01f,
                    .friction = ROUGH);
        }
        tp_body light = rig_add(rig, shape, {0, size / 2, 0}, quat_from_axis_angle(X_AXIS, PI / 2),
                                .mass = 0.01f, .friction = 1);
        rig_add(rig, tp_box(0.9f * size, size, 0.9f * size), {0, 1.5f * size, 0},
                .mass = choose(rig, "load", 1e3f, 1e5f), .friction = 1);
        for (int tick = 0; tick < SECOND / 2; tick++) {
            rig_step(rig, 1);
            assert_at_least(position_of(rig, light).y, 0.25f * inner_radius(shape));
        }
    }
}

static void a_ram_does_not_drive_a_body_into_the_floor(Rig *rig) {
    while (rig_next(rig)) {
        float size = choose(rig, "size", 0.05f, 0.5f, 5), speed = choose(rig, "speed", 3, 30);
        begin_with_floor(rig, 10 * size);
        tp_body light = rig_add(rig, tp_box(2 * size, size, 2 * size), {0, size / 2, 0},
                                .mass = 0.01f, .friction = 1);
        tp_body_def def = solid_def((Solid){tp_box(size, 40 * size, size),
                                            {0.3f * size, 21 * size, 0},
                                            .velocity = {0, -speed * size, 0},
                                            .friction = 1,
                                            .kinematic = true});
        rig_add_def(rig, def);
        for (int tick = 0; tick < SECOND; tick++) {
            rig_step(rig, 1);
            assert_at_least(position_of(rig, light).y, 0.25f * size / 2);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        rig_test(the_thinnest_wall_stops_any_shape_at_any_speed_and_spin),
        rig_test(the_ground_stops_any_shape_at_any_speed_and_spin),
        rig_test(shots_whose_paths_cross_meet),
        rig_test(a_shot_carries_a_row_of_light_plates_before_it),
        rig_test(a_struck_body_is_not_driven_through_the_wall_behind_it),
        rig_test(the_tip_of_a_spinning_plank_strikes_what_is_in_its_way),
        rig_test(a_shot_into_a_wedge_stays_between_its_walls),
        rig_test(a_fixed_wire_stops_a_plank_and_a_rod),
        rig_test(no_load_presses_a_light_body_into_the_floor),
        rig_test(a_ram_does_not_drive_a_body_into_the_floor),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
