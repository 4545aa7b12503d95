// The five faults of the hobby engine that this project began from, one test each.

#include <stdio.h>

#include "common/protocol/shots.h"
#include "tests/server/physics/pair.h"

/// Fires the shot so that it would pass through `target` after `ticks`, and returns it as it
/// starts.
static Solid fire_at(Lab *lab, ShotType type, Quat camera, Vec3 target, float ticks,
                     tp_body *body) {
    const ShotSpec *spec = shot_spec(type);
    Solid shot = {.shape = tp_sphere(spec->radius),
                  .at = vec3_sub(target, shot_position_after(type, (Pose){ZERO, camera}, ticks)),
                  .velocity = shot_muzzle_velocity(type, camera),
                  .mass = spec->mass,
                  .friction = SHOT_FRICTION,
                  .restitution = SHOT_RESTITUTION};
    tp_body_def def = solid_def(shot);
    def.feels_gravity = false;
    def.acceleration = to_tp(spec->acceleration);
    def.linear_damping = spec->linear_damping;
    def.angular_damping = SHOT_ANGULAR_DAMPING;
    *body = lab_add_def(lab, def);
    return shot;
}

static void check_shot_moves_cube(Lab *lab, ShotType type, Quat camera, float ticks, float size) {
    Solid cube = {.shape = tp_box(size, size, size), .mass = 8, .friction = 0.9f};
    tp_body target = lab_add_solid(lab, cube), ball;
    Solid shot = fire_at(lab, type, camera, ZERO, ticks, &ball);
    for (int tick = 0; tick < (int)ticks + 3; tick++) {
        lab_step(lab, 1);
        assert_at_least(distance_to_point(solid_now(lab, target, cube), position_of(lab, ball)),
                        shot.shape.radius / 2);
    }
    // The most slanting hit on a cube, at its corner, still gives well over a tenth of a square
    // one.
    float square_hit = vec3_length(shot.velocity) * shot.mass / (shot.mass + cube.mass);
    assert_at_least(vec3_dot(velocity_of(lab, target), vec3_normalize_or(shot.velocity, ZERO)),
                    0.1f * square_hit);
}

static void check_plate_stops_shot(Lab *lab, ShotType type, Quat camera, float ticks) {
    Solid plate = {.shape = tp_box(100, 100, 0.02f), .turn = camera, .fixed = true};
    tp_body ball;
    Solid shot = fire_at(lab, type, camera, ZERO, ticks, &ball);
    lab_add_solid(lab, plate);
    for (int tick = 0; tick < (int)ticks + 10; tick++) {
        lab_step(lab, 1);
        assert_at_least(quat_unrotate(camera, position_of(lab, ball)).z, shot.shape.radius);
    }
}

static void every_shot_hits_from_every_direction_at_any_moment_of_the_tick(Lab *lab) {
    enum { DIRECTIONS = CUBE_TURNS + 24, MOMENTS = 8 };
    for (int i = 0; i < SHOT_TYPE_COUNT * DIRECTIONS * MOMENTS; i++) {
        ShotType type = (ShotType)(i % SHOT_TYPE_COUNT);
        int direction = i / SHOT_TYPE_COUNT % DIRECTIONS, moment = i / SHOT_TYPE_COUNT / DIRECTIONS;
        Quat camera =
            direction < CUBE_TURNS ? cube_turn(direction) : random_orientation(&lab->random);
        float ticks = 18 + (float)moment / MOMENTS;
        const char *name = shot_spec(type)->name;
        lab_begin(lab, space(), "%s at a large cube, trial %d", name, i);
        check_shot_moves_cube(lab, type, camera, ticks, 2);
        lab_begin(lab, space(), "%s at a small cube, trial %d", name, i);
        check_shot_moves_cube(lab, type, camera, ticks, 0.2f);
        lab_begin(lab, space(), "%s at a plate, trial %d", name, i);
        check_plate_stops_shot(lab, type, camera, ticks);
    }
}

/// The box fills the same space whatever `turn` is. Returns it with that turn taken out again.
static Solid knock_over(Lab *lab, Vec3 size, Quat turn, ShotType type) {
    Vec3 own = vec3_abs(quat_unrotate(turn, size));
    Solid box = {.shape = tp_box(own.x, own.y, own.z),
                 {0, size.y / 2, 0},
                 turn,
                 .mass = 8,
                 .friction = 0.9f};
    tp_body body = lab_add_solid(lab, box), ball;
    fire_at(lab, type, quat_from_axis_angle(Y_AXIS, 0.2f), vec3(0.1f, 0.9f * size.y, 0), 20, &ball);
    lab_step(lab, 45);
    box = solid_now(lab, body, box);
    box.turn = quat_mul(box.turn, quat_conjugate(turn));
    return box;
}

static void the_same_hit_gives_the_same_motion_in_all_24_orientations(Lab *lab) {
    const Vec3 sizes[] = {{1, 1, 1}, {2, 2, 2}, {1.2f, 1.6f, 0.5f}};
    for (size_t i = 0; i < 2 * COUNT(sizes); i++) {
        ShotType type = i % 2 ? SHOT_PISTOL : SHOT_LASER;
        Solid first = {0};
        for (int turn = 0; turn < CUBE_TURNS; turn++) {
            lab_begin(lab, earth(), "%s at box %zu, turn %d", shot_spec(type)->name, i / 2, turn);
            Solid box = knock_over(lab, sizes[i / 2], cube_turn(turn), type);
            if (turn == 0) first = box;
            assert_vec3_near(box.at, first.at, 1e-3);
            assert_vec3_near(box.velocity, first.velocity, 0.01);
            assert_vec3_near(box.spin, first.spin, 0.01);
            assert_at_most(angle_between(box.turn, first.turn), 2e-3);
        }
        assert_at_least(angle_between(first.turn, quat_identity()), 0.02);
    }
}

/// A ball strikes a row of touching boxes, fast enough for an impact or too slowly for one.
static void check_row_is_pushed(Lab *lab, float speed) {
    tp_body last = {0};
    for (int i = 0; i < 3; i++)
        last = lab_add(lab, tp_box(1, 1, 1), {(float)i, 0, 0}, .mass = 2, .friction = ROUGH);
    lab_add(lab, tp_sphere(0.3f), {-0.9f, 0.1f, 0.05f}, .velocity = {speed, 0, 0}, .mass = 3,
            .friction = ROUGH);
    double energy = lab_energy(lab);
    for (int tick = 0; tick < SECOND / 2; tick++) {
        lab_step(lab, 1);
        assert_vec3_near(lab_momentum(lab), vec3(3 * speed, 0, 0), 3e-4f * speed);
        assert_at_most(lab_energy(lab), 1.001 * energy);
        energy = fmin(energy, lab_energy(lab));
    }
    assert_at_least(velocity_of(lab, last).x, 0.9f * speed / 3);
}

static void impulses_are_equal_and_opposite_and_more_iterations_add_no_energy(Lab *lab) {
    const int counts[] = {1, 2, 3, 4, 7, 8, 16, 32, 64, 100, 128, 255, TP_MAX_ITERATIONS};
    for (size_t i = 0; i < 2 * COUNT(counts); i++) {
        tp_world_def def = space();
        def.iterations = counts[i / 2];
        float speed = i % 2 ? 20 : 0.5f;
        lab_begin(lab, def, "%d iterations at %g m/s", def.iterations, (double)speed);
        check_row_is_pushed(lab, speed);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        lab_test(every_shot_hits_from_every_direction_at_any_moment_of_the_tick),
        lab_test(the_same_hit_gives_the_same_motion_in_all_24_orientations),
        lab_test(impulses_are_equal_and_opposite_and_more_iterations_add_no_energy),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
