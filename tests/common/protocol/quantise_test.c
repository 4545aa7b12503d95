#include "common/math/random.h"
#include "common/protocol/limits.h"
#include "common/protocol/quantise.h"
#include "tests/support/angles.h"
#include "tests/support/test.h"

static const WorldInfo EARTH = {.has_ground = true, .gravity = {0, -10, 0}};

static Traits cube(float edge) {
    return traits_of_body(&(ShapeDesc){SHAPE_BOX, .size = {edge, edge, edge}}, &EARTH);
}

static MotionState random_motion(Random *random, float range) {
    MotionState motion = {.mode = MOTION_FLYING};
    motion.pose.position = vec3_scale(random_direction(random), range);
    motion.pose.orientation = random_orientation(random);
    motion.velocity = vec3_scale(random_direction(random), 30);
    motion.spin = vec3_scale(random_direction(random), 10);
    return motion;
}

static MotionState decode(MotionCode code, const MotionState *baseline, uint32_t age,
                          const Traits *traits) {
    MotionState decoded;
    motions_decode(&(Coding){&code, traits, baseline, .age = age}, 1, &decoded);
    return decoded;
}

/// What a delta of nothing decodes to.
static MotionState guess_from(const MotionState *baseline, const Traits *traits, uint32_t age) {
    return decode((MotionCode){.mode = MOTION_FLYING}, baseline, age, traits);
}

static MotionState through_code(const MotionState *motion, const MotionState *baseline,
                                const Traits *traits, uint32_t level) {
    MotionCode code = {.mode = motion->mode, .level = level};
    MotionState expected;
    motions_encode(&(Coding){&code, traits, baseline, 30, .motion = motion}, 1, &expected);
    MotionState decoded = decode(code, baseline, 30, traits);
    assert_memory_equal(&expected, &decoded, sizeof decoded);
    return decoded;
}

static void the_finest_code_is_within_a_millimetre_at_any_place_and_size(void **state) {
    (void)state;
    Random random = {1};
    for (int i = 0; i < 20000; i++) {
        Traits traits = cube(random_between(&random, 0.01f, 40));
        MotionState motion = random_motion(&random, i % 2 ? 3999 : 1);
        MotionState decoded = through_code(&motion, NULL, &traits, 0);
        assert_vec3_near(decoded.pose.position, motion.pose.position, 0.00087);
        assert_at_most(angle_between(decoded.pose.orientation, motion.pose.orientation)
                           * traits.radius,
                       0.00087);
    }
}

static void a_delta_is_within_its_step_however_bad_the_guess(void **state) {
    (void)state;
    Random random = {2};
    Traits traits = cube(1);
    for (uint32_t i = 0; i < 20000; i++) {
        uint32_t level = i % (MAX_LEVEL + 1);
        float step = (float)(1U << level) / 1024;
        MotionState motion = random_motion(&random, 100), other = random_motion(&random, 100);
        motion_plan(&other, &traits);
        MotionState decoded = through_code(&motion, &other, &traits, level);
        assert_vec3_near(decoded.pose.position, motion.pose.position, 0.9f * step);
        assert_at_most(angle_between(decoded.pose.orientation, motion.pose.orientation),
                       1.8f * step);
        // Rates aim to undo the pose's error in 0.2 s, and are rounded by up to 0.65 steps.
        Vec3 missed = vec3_sub(motion.pose.position, decoded.pose.position);
        assert_vec3_near(decoded.velocity, vec3_add_scaled(motion.velocity, missed, 5),
                         0.66f * sqrtf(3) * 8 * step);
        assert_vec3_near(decoded.spin, motion.spin, (0.66f * 8 + 0.5f * 5) * sqrtf(3) * 2 * step);
    }
}

static void a_motion_codes_the_same_in_a_batch_of_any_length_as_alone(void **state) {
    (void)state;
    enum { MOST = 20 };
    Random random = {4};
    Traits traits = cube(1);
    for (size_t count = 1; count <= MOST; count++) {
        MotionState motions[MOST], baselines[MOST], decoded[MOST];
        MotionCode codes[MOST];
        Coding codings[MOST];
        for (size_t i = 0; i < count; i++) {
            motions[i] = random_motion(&random, 50);
            motions[i].mode = (MotionMode)random_below(&random, MOTION_MODE_COUNT);
            baselines[i] = random_motion(&random, 50);
            motion_plan(&baselines[i], &traits);
            codes[i] = (MotionCode){.mode = motions[i].mode, .level = (uint32_t)i % MAX_LEVEL};
            codings[i] = (Coding){&codes[i], &traits, i % 3 ? &baselines[i] : NULL, 30,
                                  .motion = &motions[i]};
        }
        motions_encode(codings, count, decoded);
        for (size_t i = 0; i < count; i++) {
            MotionState alone =
                through_code(&motions[i], codings[i].baseline, &traits, codes[i].level);
            assert_memory_equal(&decoded[i], &alone, sizeof alone);
        }
    }
}

static void a_chain_of_the_largest_codes_stays_finite(void **state) {
    (void)state;
    const int32_t most = (1 << (CODE_BITS - 1)) - 1;
    Steps steps = {most, -most, most};
    MotionCode code = {MOTION_FLYING, MAX_LEVEL, steps, steps, steps, steps};
    Traits traits = traits_of_shot(SHOT_LASER, &EARTH);
    MotionState motion = {.pose.orientation = quat_identity(), .mode = MOTION_RESTING};
    for (uint32_t i = 0; i < 1000; i++) {
        motion = decode(code, &motion, i, &traits);
        assert_true(vec3_is_finite(motion.pose.position) && vec3_is_finite(motion.spin));
        assert_near(quat_dot(motion.pose.orientation, motion.pose.orientation), 1, 1e-5);
    }
}

static void a_flying_body_follows_its_parabola_and_its_spin(void **state) {
    (void)state;
    Traits traits = cube(1);
    MotionState thrown = {
        {{0, 20, 0}, quat_identity()}, {3, 4, 0}, {0, 0, 2}, .mode = MOTION_FLYING};
    motion_plan(&thrown, &traits);
    MotionState later = guess_from(&thrown, &traits, 60);
    assert_vec3_near(later.pose.position, vec3(3, 19, 0), 1e-4);
    assert_vec3_near(later.velocity, vec3(3, -6, 0), 1e-4);
    assert_at_most(angle_between(later.pose.orientation, (Quat){0, 0, sinf(1), cosf(1)}), 0.002);
}

/// Euler's equations, in the body's axes.
static Quat tumble(Quat orientation, Vec3 spin, Vec3 moments, float seconds) {
    enum { STEPS = 4000 };
    Vec3 momentum = quat_rotate(orientation, vec3_mul(quat_unrotate(orientation, spin), moments));
    for (int i = 0; i < STEPS; i++) {
        Vec3 own = quat_unrotate(orientation, momentum);
        own = vec3(own.x / moments.x, own.y / moments.y, own.z / moments.z);
        Quat turn = quat_from_axis_angle(vec3_scale(own, 1 / vec3_length(own)),
                                         vec3_length(own) * seconds / STEPS);
        orientation = quat_normalise(quat_mul(orientation, turn));
    }
    return orientation;
}

static void a_brick_and_a_coin_precess_in_flight_as_free_bodies_do(void **state) {
    (void)state;
    const struct {
        ShapeDesc desc;
        Vec3 moments;
    } tops[] = {{{SHAPE_BOX, .size = {2, 1, 1}}, {2, 5, 5}},
                {{SHAPE_CYLINDER, .radius = 1, .length = 0.1f}, {3.01f, 6, 3.01f}}};
    Random random = {5};
    for (size_t i = 0; i < 40; i++) {
        Traits traits = traits_of_body(&tops[i % 2].desc, &(WorldInfo){0});
        MotionState thrown = random_motion(&random, 1);
        motion_plan(&thrown, &traits);
        MotionState later = guess_from(&thrown, &traits, 15);
        Quat truth = tumble(thrown.pose.orientation, thrown.spin, tops[i % 2].moments, 0.25f);
        assert_at_most(angle_between(later.pose.orientation, truth), 0.01);
        // The guessed spin goes on from there.
        motion_plan(&later, &traits);
        truth = tumble(thrown.pose.orientation, thrown.spin, tops[i % 2].moments, 0.5f);
        assert_at_most(angle_between(guess_from(&later, &traits, 15).pose.orientation, truth),
                       0.02);
    }
}

static void a_fall_ends_on_the_ground_and_slides_to_a_halt(void **state) {
    (void)state;
    Traits traits = cube(1);
    MotionState thrown = {
        {{0, 1.75f, 0}, quat_identity()}, .velocity = {4, 0, 0}, .mode = MOTION_FLYING};
    motion_plan(&thrown, &traits);
    // It falls 1.25 m in 0.5 s, and then slows evenly from 3.2 m/s for 0.05 + 3.2 / 8 s.
    MotionState halted = guess_from(&thrown, &traits, 6000);
    assert_vec3_near(halted.pose.position, vec3(2 + 3.2f * 0.45f / 2, 0.5f, 0), 1e-5);
    assert_vec3_near(halted.velocity, vec3(0, 0, 0), 1e-5);
}

static void a_motion_is_held_still_past_its_horizon(void **state) {
    (void)state;
    Traits traits = traits_of_body(&(ShapeDesc){SHAPE_SPHERE, .radius = 1}, &(WorldInfo){0});
    MotionState drifting = {
        .pose.orientation = quat_identity(), .velocity = {0, -2, 0}, .mode = MOTION_FLYING};
    motion_plan(&drifting, &traits);
    assert_vec3_near(guess_from(&drifting, &traits, 6000).pose.position, vec3(0, -3, 0), 1e-5);
}

/// Worked out from the formulas of docs/protocol.md.
static void a_delta_decodes_as_the_protocol_says(void **state) {
    (void)state;
    Traits traits = cube(1);
    MotionState baseline = {
        {{1, 20, 0}, quat_identity()}, .velocity = {5, 0, 0}, .mode = MOTION_FLYING};
    motion_plan(&baseline, &traits);
    // After 24 ticks, x' = (3, 19.2, 0), v' = (5, -4, 0) and r = 3. A shell of 6 gives l = 1.5.
    MotionCode code = {MOTION_SLIDING, 7, {4, 0, -2}, {0, 4, 0}, {0, 1, 0}, {-1, 0, 0}};
    MotionState decoded = decode(code, &baseline, 24, &traits);  // e = 1/8, p = (0, 1/4, 0)
    assert_vec3_near(decoded.pose.position, vec3(3.5f, 19.2f, -0.25f), 1e-5);
    assert_at_most(angle_between(decoded.pose.orientation, (Quat){0, 8.0f / 17, 0, 15.0f / 17}),
                   1e-6);
    assert_vec3_near(decoded.velocity, vec3(7.25f, -2, -1.125f), 1e-5);
    assert_vec3_near(decoded.spin, vec3(-4, 3, 0), 1e-5);
}

static void a_camera_keeps_its_pose_and_is_held_in_range(void **state) {
    (void)state;
    Random random = {3};
    for (int i = 0; i < 5000; i++) {
        Pose camera = random_motion(&random, 1999).pose;
        CameraCode code = camera_encode(camera);
        assert_vec3_near(camera_decode(&code).position, camera.position, 0.00087);
        assert_at_most(angle_between(camera_decode(&code).orientation, camera.orientation),
                       0.00011);
    }
    CameraCode far = camera_encode((Pose){{1e30f, -5000, 3}, quat_identity()});
    assert_vec3_near(camera_decode(&far).position, vec3(2000, -2000, 3), 0);
    far.position.z = (1 << 21) - 1;
    assert_near(camera_decode(&far).position.z, 2000, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_finest_code_is_within_a_millimetre_at_any_place_and_size),
        cmocka_unit_test(a_delta_is_within_its_step_however_bad_the_guess),
        cmocka_unit_test(a_motion_codes_the_same_in_a_batch_of_any_length_as_alone),
        cmocka_unit_test(a_chain_of_the_largest_codes_stays_finite),
        cmocka_unit_test(a_flying_body_follows_its_parabola_and_its_spin),
        cmocka_unit_test(a_brick_and_a_coin_precess_in_flight_as_free_bodies_do),
        cmocka_unit_test(a_fall_ends_on_the_ground_and_slides_to_a_halt),
        cmocka_unit_test(a_motion_is_held_still_past_its_horizon),
        cmocka_unit_test(a_delta_decodes_as_the_protocol_says),
        cmocka_unit_test(a_camera_keeps_its_pose_and_is_held_in_range),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
