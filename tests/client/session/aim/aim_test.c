// Shots are aimed as the client does, and flown by the real game.
#include "client/session/aim/aim.h"

#include <stdio.h>

#include "common/math/random.h"
#include "common/protocol/quantise.h"
#include "tests/common/geometry/samples.h"
#include "tests/server/game/load.h"

static const Obstacles LAWN = {.has_ground = true};

static Pose looking_at(Vec3 eye, Vec3 point) {
    Vec3 way = vec3_sub(point, eye);
    return (Pose){
        eye, quat_mul(quat_from_axis_angle(vec3(0, 1, 0), atan2f(-way.x, -way.z)),
                      quat_from_axis_angle(vec3(1, 0, 0), atan2f(way.y, hypotf(way.x, way.z))))};
}

static float distance_to_segment(Vec3 point, Vec3 from, Vec3 to) {
    Vec3 way = vec3_sub(to, from);
    float along = vec3_dot(vec3_sub(point, from), way) / vec3_dot(way, way);
    return vec3_distance(point, vec3_lerp(from, to, float_clamp(along, 0, 1)));
}

/// How near the shot's centre comes to `point` in an empty world, whose gravity it must not feel.
static float miss_in_game(ShotTunings tunings, const Aim *aim, Vec3 point) {
    Scene scene = load_scene("{'ground': false, 'gravity': [3, -40, 0]}");
    scene.tunings = tunings;
    Game game = start_game(&scene);
    CameraCode sent = camera_encode(aim->muzzle);
    game_apply(&game, &(GameCommand){GAME_COMMAND_FIRE,
                                     .fire = {aim->shot.type, .camera = camera_decode(&sent)}});
    Vec3 from = aim->muzzle.position;
    float miss = INFINITY;
    for (game_step(&game, NULL); game.entities.live_shots.count > 0; game_step(&game, NULL)) {
        Vec3 to = game_entity_state(&game, game.entities.live_shots.items[0]).pose.position;
        miss = float_min(miss, distance_to_segment(point, from, to));
        from = to;
    }
    game_destroy(&game);
    return miss;
}

// m, in any direction: the artillery's is straight up, where 50 m/s rises 59 m against 21 m/s^2.
static const float SURE_RANGES[SHOT_TYPE_COUNT] = {90, 57, 35, 480};

static void every_shot_passes_within_3_cm_and_a_5000th_of_the_distance(void **state) {
    (void)state;
    Random random = {14};
    for (ShotType type = 0; type < SHOT_TYPE_COUNT; type++) {
        float worst = 0;
        for (int trial = 0; trial < 200; trial++) {
            Vec3 eye = vec3_scale(random_direction(&random), random_between(&random, 0, 200));
            Vec3 ahead = random_direction(&random);
            float range = type == SHOT_ARTILLERY && ahead.y < 0 ? 114 : SURE_RANGES[type];
            float distance = random_between(&random, 2, range);
            Vec3 point = vec3_add_scaled(eye, ahead, distance);

            // The point is on a ball, whose surface there slants by up to 30 degrees.
            Vec3 normal = vec3_normalise_or(
                vec3_sub(vec3_scale(random_direction(&random), 0.5f), ahead), ahead);
            ViewBody ball = {
                0, {vec3_sub(point, normal), quat_identity()}, {SHAPE_SPHERE, .radius = 1}};
            Aim aim = aim_at_crosshair(&(Obstacles){&ball, 1, .has_ground = false},
                                       shot_default(type), looking_at(eye, point));
            assert_int_equal(aim.status, AIM_ON_TARGET);
            float miss = miss_in_game((ShotTunings){0}, &aim,
                                      vec3_add_scaled(point, normal, shot_default(type)->radius));
            assert_at_most(miss, 0.03f + distance / 5000);
            worst = float_max(worst, miss);
        }
        printf("%s: %.1f mm at worst\n", SHOT_NAMES[type], (double)(1000 * worst));
    }
}

static void a_shot_lands_on_the_ground_at_the_crosshair_and_not_short_of_it(void **state) {
    (void)state;
    const Vec3 points[SHOT_TYPE_COUNT] = {{9, 0, 60}, {-100, 0, 5}, {0, 0, -15}, {0, 0, -80}};
    for (ShotType type = 0; type < SHOT_TYPE_COUNT; type++) {
        Aim aim =
            aim_at_crosshair(&LAWN, shot_default(type), looking_at(vec3(0, 4, 0), points[type]));
        assert_int_equal(aim.status, AIM_ON_TARGET);
        assert_vec3_near(aim.landing.point, points[type], 0.15);
        Vec3 centre = vec3_add(points[type], vec3(0, shot_default(type)->radius, 0));
        assert_at_most(miss_in_game((ShotTunings){0}, &aim, centre), 0.03);
    }
}

// The flat arc to 60 m rises 4 m, and the high one 55 m.
static void a_shell_takes_the_flat_arc_unless_something_is_in_its_way(void **state) {
    (void)state;
    const Vec3 point = {0, 0, -60};
    const Pose camera = looking_at(vec3(0, 2, 0), point);
    assert_between(aim_at_crosshair(&LAWN, shot_default(SHOT_ARTILLERY), camera).landing.ticks, 70,
                   80);

    const ViewBody roofs[] = {
        {0, {{0, 6, -30}, quat_identity()}, {SHAPE_BOX, .size = {9, 6, 1}}},
        {1, {{0, 20, -55}, quat_identity()}, {SHAPE_BOX, .size = {9, 1, 20}}}};
    Aim over = aim_at_crosshair(&(Obstacles){roofs, 1, .has_ground = true},
                                shot_default(SHOT_ARTILLERY), camera);
    assert_int_equal(over.status, AIM_ON_TARGET);
    assert_at_least(over.landing.ticks, 250);
    assert_at_most(miss_in_game((ShotTunings){0}, &over, vec3(0, 0.4f, -60)), 0.05);

    Aim blocked = aim_at_crosshair(&(Obstacles){roofs, 2, .has_ground = true},
                                   shot_default(SHOT_ARTILLERY), camera);
    assert_int_equal(blocked.status, AIM_BLOCKED);
    assert_near(blocked.landing.point.z, -29.5, 0.01);
}

static void a_shot_steers_past_an_edge_that_the_crosshair_just_clears(void **state) {
    (void)state;
    const ViewBody walls[] = {
        {0, {{0, 5, -20.5f}, quat_identity()}, {SHAPE_BOX, .size = {9, 9, 1}}},
        {1, {{-1.05f, 5, -14}, quat_identity()}, {SHAPE_BOX, .size = {2, 9, 1}}}};
    for (ShotType type = 0; type < SHOT_TYPE_COUNT; type++) {
        Aim aim = aim_at_crosshair(&(Obstacles){walls, 2, .has_ground = true}, shot_default(type),
                                   (Pose){{0, 5, 0}, quat_identity()});
        assert_int_equal(aim.status, AIM_ON_TARGET);
        assert_vec3_near(aim.landing.point, vec3(0, 5, -20), 2.1f * shot_default(type)->radius);
        assert_at_most(aim.landing.ticks, 150);
    }
}

// Without drag, a shell's range on level ground is v^2 / g = 119 m.
static void a_point_out_of_range_gets_the_longest_shot_towards_it(void **state) {
    (void)state;
    for (int distance = 130; distance < 5000; distance *= 3) {
        Pose camera = looking_at(vec3(0, 1, 0), vec3((float)distance, 0, 0));
        Aim aim = aim_at_crosshair(&LAWN, shot_default(SHOT_ARTILLERY), camera);
        assert_int_equal(aim.status, AIM_OUT_OF_RANGE);
        assert_vec3_near(aim.landing.point, vec3(118, 0, 0), 2);
        assert_int_equal(aim_at_crosshair(&LAWN, shot_default(SHOT_FIREBALL), camera).status,
                         AIM_OUT_OF_RANGE);
    }
}

static void a_shot_at_the_sky_leaves_through_the_crosshair(void **state) {
    (void)state;
    const Vec3 ways[] = {{0.6f, 0.8f, 0}, {0, 1, 0}, {0, 0, 1}};
    for (ShotType type = 0; type < SHOT_TYPE_COUNT; type++)
        for (int i = 0; i < 3; i++) {
            Pose camera = looking_at(vec3(0, 5, 0), vec3_add(vec3(0, 5, 0), ways[i]));
            Aim aim = aim_at_crosshair(&LAWN, shot_default(type), camera);
            assert_int_equal(aim.status, AIM_SKY);
            Vec3 velocity = shot_muzzle_velocity(shot_default(type), aim.muzzle.orientation);
            assert_vec3_near(vec3_normalise_or(velocity, velocity), ways[i], 1e-5);
        }
}

static void a_camera_inside_a_body_is_told_that_its_shot_is_blocked(void **state) {
    (void)state;
    const ViewBody box = {0, {{0, 5, 0}, quat_identity()}, {SHAPE_BOX, .size = {2, 2, 2}}};
    Pose camera = looking_at(vec3(0, 5, 0), vec3(0, 0, -20));
    assert_int_equal(aim_at_crosshair(&(Obstacles){&box, 1, .has_ground = true},
                                      shot_default(SHOT_PISTOL), camera)
                         .status,
                     AIM_BLOCKED);
}

static float valley(float x, float z) {
    return 0.01f * (x * x + z * z) - 20;
}

static void each_shot_lands_at_the_crosshair_on_terrain_with_no_ground(void **state) {
    (void)state;
    ShapeTable table = {0};
    ShapeTrees trees = {0};
    ViewBody body = {0,
                     {.orientation = quat_identity()},
                     sample_terrain(&table, (SampleTerrain){valley, 8, 16, 1})};
    Obstacles obstacles =
        obstacles_of(&(View){0, &body, 1, .shapes = &table, .trees = &trees}, false);
    for (ShotType type = 0; type < SHOT_TYPE_COUNT; type++) {
        Vec3 point = {-7, valley(-7, -11), -11};
        Aim aim =
            aim_at_crosshair(&obstacles, shot_default(type), looking_at(vec3(0, -10, 5), point));
        assert_int_equal(aim.status, AIM_ON_TARGET);
        assert_vec3_near(aim.landing.point, point, 0.15);
        assert_vec3_near(aim.landing.normal, vec3(0.135f, 0.968f, 0.213f), 0.03);
    }
    shape_trees_free(&trees);
    shape_table_free(&table);
}

static void a_tuned_shot_is_aimed_and_marked_by_its_own_speed_and_size(void **state) {
    (void)state;
    static const struct {
        ShotType type;
        float speed, range;
    } cases[] = {{SHOT_PISTOL, MAX_SHOT_SPEED, 100},
                 {SHOT_ARTILLERY, 22, 18},
                 {SHOT_ARTILLERY, 120, 100},
                 {SHOT_FIREBALL, 40, 80},
                 {SHOT_LASER, 2, 4}};
    for (size_t i = 0; i < sizeof cases / sizeof cases[0]; i++) {
        ShotTunings tunings = {0};
        tunings.of[cases[i].type] = (ShotTuning){.speed = cases[i].speed, .radius = 1};
        ShotSpec shot = shot_tuned(&tunings, cases[i].type);
        Vec3 point = {0, 0, -cases[i].range};
        Aim aim = aim_at_crosshair(&LAWN, &shot, looking_at(vec3(0, 8, 0), point));
        assert_int_equal(aim.status, AIM_ON_TARGET);
        assert_vec3_near(aim.landing.point, point, 0.2);
        assert_at_most(miss_in_game(tunings, &aim, vec3_add(point, vec3(0, 1, 0))), 0.05);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_tuned_shot_is_aimed_and_marked_by_its_own_speed_and_size),
        cmocka_unit_test(every_shot_passes_within_3_cm_and_a_5000th_of_the_distance),
        cmocka_unit_test(a_shot_lands_on_the_ground_at_the_crosshair_and_not_short_of_it),
        cmocka_unit_test(a_shell_takes_the_flat_arc_unless_something_is_in_its_way),
        cmocka_unit_test(a_shot_steers_past_an_edge_that_the_crosshair_just_clears),
        cmocka_unit_test(a_point_out_of_range_gets_the_longest_shot_towards_it),
        cmocka_unit_test(a_shot_at_the_sky_leaves_through_the_crosshair),
        cmocka_unit_test(a_camera_inside_a_body_is_told_that_its_shot_is_blocked),
        cmocka_unit_test(each_shot_lands_at_the_crosshair_on_terrain_with_no_ground),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
