// Shots that a scene aims at a point. The physics flies them, and so judges the aim.
#include <stdio.h>

#include "common/base/memory.h"
#include "tests/server/game/load.h"

/// `rest` is the scene's other keys. They come after the shot, which must still allow for them.
static Game fire(const char *type, Vec3 at, const char *rest) {
    char text[512];
    snprintf(text, sizeof text,
             "{'shots': [{'type': '%s', 'position': [1, 3, 2], 'look_at': [%g, %g, %g]}], %s}",
             type, (double)at.x, (double)at.y, (double)at.z, rest);
    return load_game(text);
}

/// m: the least distance from the shot's centre to the point, along the chords of its ticks.
static float miss(Game game, Vec3 point) {
    Vec3 from = vec3(1, 3, 2);
    float least = INFINITY;
    for (int tick = 1; tick < SHOT_LIFETIME_TICKS && least > 0.005f; tick++) {
        run_ticks(&game, 1);
        Vec3 to = game_entity_state(&game, 0).pose.position, way = vec3_sub(to, from);
        float along = float_clamp(vec3_dot(vec3_sub(point, from), way) / vec3_dot(way, way), 0, 1);
        least = float_min(least, vec3_distance(point, vec3_lerp(from, to, along)));
        from = to;
    }
    game_destroy(&game);
    return least;
}

static void every_type_flies_through_the_point(void **state) {
    (void)state;
    const Vec3 points[] = {{0, 1, -30}, {-20, 12, 9}, {1, 20, 2}, {1, -15, 2}, {1.1f, 3, 2}};
    for (ShotType type = 0; type < SHOT_TYPE_COUNT; type++)
        for (size_t i = 0; i < COUNT_OF(points); i++)
            assert_near(miss(fire(SHOT_NAMES[type], points[i], "'ground': false"), points[i]), 0,
                        0.005);
}

static void the_aim_allows_for_a_tuned_speed(void **state) {
    (void)state;
    Vec3 far = vec3(200, 5, 0);
    assert_near(miss(fire("artillery", far, "'tuning': {'artillery': {'speed': 80}}"), far), 0,
                0.005);
}

static void a_shot_at_the_ground_lands_there(void **state) {
    (void)state;
    Game game = fire("pistol", vec3(41, 0, 2), "'ground': true");
    do run_ticks(&game, 1);
    while (game_entity_state(&game, 0).pose.position.y > 0.21f);
    // It flies 0.33 m in a tick. With its centre aimed at the point, it would be 2 m short.
    assert_near(game_entity_state(&game, 0).pose.position.x, 41, 0.33);
    game_destroy(&game);
}

/// With no drag, sin 2a = g d / v^2 = 21 * 50 / 2500 gives 12.4 degrees, or else 77.6.
static void artillery_takes_the_flatter_arc(void **state) {
    (void)state;
    Scene scene = load_scene(
        "{'shots': [{'type': 'artillery', 'position': [0, 1, 0], 'look_at': [30, 1, 40]}]}");
    Quat aim = scene.shots.items[0].camera.orientation;
    assert_near(quat_rotate(aim, vec3(0, 30, -40)).y, 50 * sin(12.42 * M_PI / 180), 0.15);
    // Recordings hold scenes, and rely on every bit.
    const Quat stored = {-0x1.114a24p-4f, -0x1.daca9p-1f, -0x1.99ef3ap-3f, 0x1.3c8706p-2f};
    assert_memory_equal(&aim, &stored, sizeof aim);
    scene_free(&scene);
}

static void a_point_that_cannot_be_aimed_at_is_refused(void **state) {
    (void)state;
    assert_scene_refused(
        "{'shots': [{'type': 'laser', 'tick': 9}, {'type': 'pistol', 'look_at': [101, 1, 0]}]}",
        "shots[1].look_at: is out of the pistol's reach at 20 m/s");
    assert_scene_refused("{'shots': [{'type': 'laser', 'look_at': [1e99, 0, 0]}]}", "reach");
    assert_scene_refused("{'shots': [{'type': 'laser', 'look_at': [0, 0, 0]}]}",
                         "shots[0].look_at: must be another point than \"position\"");
    assert_scene_refused(
        "{'shots': [{'type': 'laser', 'look_at': [0, 0, 1], 'orientation': [0, 0, 0, 1]}]}",
        "shots[0]: has both \"orientation\" and \"look_at\"");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_type_flies_through_the_point),
        cmocka_unit_test(the_aim_allows_for_a_tuned_speed),
        cmocka_unit_test(a_shot_at_the_ground_lands_there),
        cmocka_unit_test(artillery_takes_the_flatter_arc),
        cmocka_unit_test(a_point_that_cannot_be_aimed_at_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
