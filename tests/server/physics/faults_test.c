// The five faults of the hobby engine that this project began from, one test each.

#include "common/protocol/shots.h"
#include "tests/server/physics/pair.h"

/// Fires the shot so that it would pass through `target` after `ticks`, and returns it as it
/// starts.
static Solid fire_at(Rig *rig, ShotType type, Quat camera, Vec3 target, float ticks,
                     tp_body *body) {
    const ShotSpec *spec = shot_default(type);
    Solid shot = {.shape = tp_sphere(spec->radius),
                  .at = vec3_sub(
                      target, shot_position_after(shot_default(type), (Pose){ZERO, camera}, ticks)),
                  .velocity = shot_muzzle_velocity(shot_default(type), camera),
                  .mass = spec->mass,
                  .friction = SHOT_FRICTION,
                  .restitution = SHOT_RESTITUTION};
    tp_body_def def = solid_def(shot);
    def.feels_gravity = false;
    def.acceleration = to_tp(spec->acceleration);
    def.linear_damping = spec->linear_damping;
    def.angular_damping = SHOT_ANGULAR_DAMPING;
    *body = rig_add_def(rig, def);
    return shot;
}

static void check_shot_moves_cube(Rig *rig, ShotType type, Quat camera, float ticks, float size) {
    rig_begin(rig, space());
    Solid cube = {.shape = tp_box(size, size, size), .mass = 8, .friction = 0.9f};
    tp_body target = rig_add_solid(rig, cube), ball;
    Solid shot = fire_at(rig, type, camera, ZERO, ticks, &ball);
    for (int tick = 0; tick < (int)ticks + 3; tick++) {
        rig_step(rig, 1);
        assert_at_least(distance_to_point(solid_now(rig, target, cube), position_of(rig, ball)),
                        shot.shape.radius / 2);
    }
    // The most slanting hit on a cube, at its corner, still gives well over a tenth of a square
    // one.
    float square_hit = vec3_length(shot.velocity) * shot.mass / (shot.mass + cube.mass);
    assert_at_least(vec3_dot(velocity_of(rig, target), vec3_normalise_or(shot.velocity, ZERO)),
                    0.1f * square_hit);
}

static void check_plate_stops_shot(Rig *rig, ShotType type, Quat camera, float ticks) {
    rig_begin(rig, space());
    Solid plate = {.shape = tp_box(100, 100, 0.02f), .turn = camera, .fixed = true};
    tp_body ball;
    Solid shot = fire_at(rig, type, camera, ZERO, ticks, &ball);
    rig_add_solid(rig, plate);
    for (int tick = 0; tick < (int)ticks + 10; tick++) {
        rig_step(rig, 1);
        assert_at_least(quat_unrotate(camera, position_of(rig, ball)).z, shot.shape.radius);
    }
}

static void every_shot_hits_from_every_direction_at_any_moment_of_the_tick(Rig *rig) {
    while (rig_next(rig)) {
        ShotType type = (ShotType)choose_below(rig, "shot", SHOT_TYPE_COUNT);
        int direction = choose_below(rig, "direction", 2 * CUBE_TURNS);
        Quat camera =
            direction < CUBE_TURNS ? cube_turn(direction) : random_orientation(&rig->random);
        float ticks = 18 + (float)choose_below(rig, "eighth of the tick", 8) / 8;
        check_shot_moves_cube(rig, type, camera, ticks, choose(rig, "cube", 2, 0.2f));
        check_plate_stops_shot(rig, type, camera, ticks);
    }
}

static void check_depth_and_normal(Couple couple) {
    const Separation truth = separation(couple.a, couple.b);
    const Collision found = collide(couple, 0);
    const float size =
        outer_radius(couple.b.shape) + (couple.on_ground ? 0 : outer_radius(couple.a.shape));
    const float tolerance = 3e-4f * size;
    assert_near(vec3_length(found.normal), 1, 1e-4);
    assert_near(gap_along(couple.a, couple.b, found.normal), found.distance, tolerance);

    bool boxes = couple.a.shape.kind == TP_BOX && couple.b.shape.kind == TP_BOX;
    if (boxes && !couple.on_ground && truth.distance > 0) {
        assert_between(found.distance, -tolerance, (float)truth.distance + tolerance);
        return;
    }
    assert_near(found.distance, truth.distance, tolerance);
    // Only solids that are apart are sure to have just one normal.
    if (truth.distance > 0) assert_vec3_near(found.normal, truth.normal, 0.01);
}

static void depth_and_normal_of_every_pair_agree_with_a_slow_reference(Rig *rig) {
    while (rig_next(rig)) {
        Couple couple = random_couple(&rig->random, choose_below(rig, "pair", KINDS_OF_PAIR));
        choose_below(rig, "pose", 3000);
        check_depth_and_normal(couple);
        float near = random_between(&rig->random, -0.1f, 0.1f) * inner_radius(couple.b.shape);
        check_depth_and_normal(couple_at_distance(couple, near));
    }
}

typedef struct {
    Solid soon, later;  // a tenth of a second after the hit, and well into the fall
} Knock;

static Solid without_turn(Solid box, Quat turn) {
    box.turn = quat_mul(box.turn, quat_conjugate(turn));
    return box;
}

/// The box fills the same space whatever `turn` is. Returns it with that turn taken out again.
static Knock knock_over(Rig *rig, Vec3 size, Quat turn, ShotType type) {
    Vec3 own = vec3_abs(quat_unrotate(turn, size));
    Solid box = {.shape = tp_box(own.x, own.y, own.z),
                 {0, size.y / 2, 0},
                 turn,
                 .mass = 8,
                 .friction = 0.9f};
    tp_body body = rig_add_solid(rig, box), ball;
    fire_at(rig, type, quat_from_axis_angle(Y_AXIS, 0.2f), vec3(0.1f, 0.9f * size.y, 0), 20, &ball);
    rig_step(rig, 24);
    Knock knock = {.soon = without_turn(solid_now(rig, body, box), turn)};
    rig_step(rig, 21);
    knock.later = without_turn(solid_now(rig, body, box), turn);
    return knock;
}

static void the_same_hit_gives_the_same_motion_in_all_24_orientations(Rig *rig) {
    const Vec3 sizes[] = {{1, 1, 1}, {2, 2, 2}, {1.2f, 1.6f, 0.5f}};
    while (rig_next(rig)) {
        ShotType type = choose_below(rig, "pistol", 2) ? SHOT_PISTOL : SHOT_LASER;
        Vec3 size = sizes[choose_below(rig, "box", COUNT_OF(sizes))];
        Knock first = {0};
        for (int turn = 0; turn < CUBE_TURNS; turn++) {
            rig_begin(rig, earth());
            Knock knock = knock_over(rig, size, cube_turn(turn), type);
            if (turn == 0) first = knock;
            assert_vec3_near(knock.soon.velocity, first.soon.velocity,
                             0.002f * vec3_length(first.soon.velocity));
            assert_vec3_near(knock.soon.spin, first.soon.spin,
                             0.002f * vec3_length(first.soon.spin));
            // The turns differ by rounding, which each skip on a corner magnifies tenfold. By now
            // the velocities depend on just when it last touched, but the pose does not.
            float travel = vec3_distance(first.later.at, vec3(0, size.y / 2, 0));
            assert_vec3_near(knock.later.at, first.later.at, 0.005f * travel);
            assert_at_most(angle_between(knock.later.turn, first.later.turn),
                           0.005f * angle_between(first.later.turn, quat_identity()));
        }
        assert_at_least(angle_between(first.later.turn, quat_identity()), 0.02);
    }
}

static void check_tensor(const Rig *rig, tp_body body, Solid box) {
    const Vec3 axes[] = {X_AXIS, Y_AXIS, Z_AXIS};
    tp_mat3 tensor;
    assert_true(tp_body_get_inertia(rig->world, body, &tensor));
    for (int i = 0; i < 3; i++)
        assert_vec3_near(vec3(tensor.m[0][i], tensor.m[1][i], tensor.m[2][i]),
                         apply_inertia(solid_now(rig, body, box), axes[i]), 1e-4);
}

static void inertia_turns_with_the_body_and_a_hit_keeps_angular_momentum(Rig *rig) {
    while (rig_next(rig)) {
        choose_below(rig, "trial", 100);
        rig_begin(rig, space());
        Solid box = {.shape = tp_box(0.5f, 1, 2), .mass = 8, .friction = ROUGH};
        box.turn = random_orientation(&rig->random);
        Solid ball = {.shape = tp_sphere(0.2f), .mass = 1.5f, .friction = ROUGH};
        ball.restitution = choose(rig, "restitution", 0, 0.8f);
        Vec3 way = random_direction(&rig->random);
        ball.at = vec3_add_scaled(quat_rotate(box.turn, vec3(0.1f, 0.3f, 0.8f)), way, -3);
        ball.velocity = vec3_scale(way, 20);
        tp_body a = rig_add_solid(rig, box), b = rig_add_solid(rig, ball);
        check_tensor(rig, a, box);

        rig_step(rig, SECOND / 2);
        check_tensor(rig, a, box);
        assert_at_least(angle_between(orientation_of(rig, a), box.turn), 0.01);
        Vec3 after = vec3_add(angular_momentum_of(solid_now(rig, a, box)),
                              angular_momentum_of(solid_now(rig, b, ball)));
        // A share of the ball's momentum, at the length of the box's arm. A ball that does not
        // bounce rolls on over the turning box, and that contact's geometry is held for a step at a
        // time.
        double share = ball.restitution > 0 ? 0.002 : 0.05;
        assert_vec3_near(after, angular_momentum_of(ball), share * 1.5 * 20 * 0.86);
    }
}

/// A ball strikes a row of touching boxes, fast enough for an impact or too slowly for one.
static void check_row_is_pushed(Rig *rig, float speed) {
    tp_body last = {0};
    for (int i = 0; i < 3; i++)
        last = rig_add(rig, tp_box(1, 1, 1), {(float)i, 0, 0}, .mass = 2, .friction = ROUGH);
    rig_add(rig, tp_sphere(0.3f), {-0.9f, 0.1f, 0.05f}, .velocity = {speed, 0, 0}, .mass = 3,
            .friction = ROUGH);
    double energy = rig_energy(rig);
    for (int tick = 0; tick < SECOND / 2; tick++) {
        rig_step(rig, 1);
        assert_vec3_near(rig_momentum(rig), vec3(3 * speed, 0, 0), 3e-4f * speed);
        assert_at_most(rig_energy(rig), 1.001 * energy);
        energy = fmin(energy, rig_energy(rig));
    }
    assert_at_least(velocity_of(rig, last).x, 0.9f * speed / 3);
}

static void impulses_are_equal_and_opposite_and_more_iterations_add_no_energy(Rig *rig) {
    while (rig_next(rig)) {
        tp_world_def def = space();
        def.iterations =
            (int)choose(rig, "iterations", 1, 2, 3, 4, 7, 8, 16, 32, 64, 100, 128, 255, 256);
        rig_begin(rig, def);
        check_row_is_pushed(rig, choose(rig, "speed", 0.5f, 20));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        rig_test(every_shot_hits_from_every_direction_at_any_moment_of_the_tick),
        rig_test(depth_and_normal_of_every_pair_agree_with_a_slow_reference),
        rig_test(the_same_hit_gives_the_same_motion_in_all_24_orientations),
        rig_test(inertia_turns_with_the_body_and_a_hit_keeps_angular_momentum),
        rig_test(impulses_are_equal_and_opposite_and_more_iterations_add_no_energy),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
