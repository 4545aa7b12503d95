#include "client/bot/opponent.h"
#include "tests/network/worlds.h"

static void every_type_of_shot_is_aimed_to_pass_through_its_target(void **state) {
    (void)state;
    Random random = {1};
    for (uint32_t i = 0; i < 400; i++) {
        ShotType type = (ShotType)(i % SHOT_TYPE_COUNT);
        Vec3 target = vec3_scale(random_direction(&random), 14);
        Pose camera = {.orientation = bot_aim(shot_default(type), vec3(0, 0, 0), target)};
        float miss = INFINITY;
        for (int step = 0; step < 1500; step++)
            miss = float_min(miss, vec3_distance(shot_position_after(shot_default(type), camera,
                                                                     (float)step / 10),
                                                 target));
        assert_at_most(miss, 0.2);
    }
}

static void
a_bot_flies_about_and_fires_all_four_shots_at_its_rate_until_told_to_stop(void **state) {
    (void)state;
    Rig *rig = rig_from(wall_scene(), (SessionsConfig){0}, 1);
    RigClient *client = rig_join_bot(rig, BAD_LINK, (BotConfig){.fire_rate = 2, .fire_for = 10});
    int counts[SHOT_TYPE_COUNT] = {0};
    float least_x = INFINITY, most_x = -INFINITY;
    for (int tick = 0; tick < SECONDS(14); tick++) {
        rig_run(rig, 1);
        if (rig->commands.count == 0) continue;
        const Firing *firing = &rig->commands.items[0].fire;
        counts[firing->type]++;
        least_x = float_min(least_x, firing->camera.position.x);
        most_x = float_max(most_x, firing->camera.position.x);
    }
    for (ShotType type = 0; type < SHOT_TYPE_COUNT; type++) assert_between(counts[type], 4, 5);
    assert_at_least(most_x - least_x, 5);
    assert_int_equal(client_session_stats(client->session).shots_refused, 0);
    rig_destroy(rig);
}

static void a_bot_moves_to_a_new_worlds_start_view_and_fires_on(void **state) {
    (void)state;
    Rig *rig = rig_from(wall_scene(), (SessionsConfig){0}, 1);
    RigClient *client = rig_join_bot(rig, BAD_LINK, (BotConfig){.fire_rate = 2, .fire_for = 8});
    rig_run(rig, SECONDS(3));
    Scene scene = empty_scene();
    scene.start_view.position.x = 1500;
    change_world(rig, scene);
    uint64_t fired_before = sessions_stats(rig->sessions).shots_fired;
    rig_run(rig, SECONDS(10));
    assert_near(client->bot.camera.position.x, 1500, 14);
    assert_between(sessions_stats(rig->sessions).shots_fired - fired_before, 8, 11);
    rig_destroy(rig);
}

static void bots_and_opponents_fire_from_above_the_sides_of_a_valley(void **state) {
    (void)state;
    // Its sides are y = |x|, and a crate hangs over its floor.
    Rig *rig = rig_from(
        scene_of(
            "{\"gravity\": [0, 0, 0], \"camera\": {\"position\": [0, 30, 9]}, \"bodies\": ["
            "{\"shape\": \"box\", \"size\": [1, 1, 1], \"position\": [0, 1.5, 0], \"mass\": 1e6},"
            "{\"shape\": \"mesh\", \"static\": true, \"vertices\": [[0, 0, -90], [0, 0, 90],"
            " [90, 90, 0], [-90, 90, 0]], \"triangles\": [[0, 1, 2], [1, 0, 3]]}]}"),
        (SessionsConfig){0}, 1);
    rig_join_bot(rig, GOOD_LINK, (BotConfig){.fire_rate = 2, .fire_for = 100});
    RigClient *client = rig_join(rig, GOOD_LINK);
    Opponent opponent = opponent_create(1);
    int shots[2] = {0};
    for (int tick = 0; tick < SECONDS(100); tick++) {
        rig_run(rig, 1);
        opponent_play(&opponent, client->session, rig->now);
        for (size_t i = 0; i < rig->commands.count; i++) {
            const Firing *firing = &rig->commands.items[i].fire;
            assert_at_least(firing->camera.position.y, fabsf(firing->camera.position.x));
            shots[firing->owner]++;
        }
    }
    assert_true(shots[0] > 20 && shots[1] > 20);
    opponent_destroy(&opponent);
    rig_destroy(rig);
}

static void bots_aim_a_tuned_shell_by_its_own_speed(void **state) {
    (void)state;
    Random random = {2};
    for (int i = 0; i < 100; i++) {
        ShotTunings tunings = {.of[SHOT_ARTILLERY].speed = random_between(&random, 26, 120)};
        ShotSpec shell = shot_tuned(&tunings, SHOT_ARTILLERY);
        Vec3 target = vec3_scale(random_direction(&random), 14);
        Pose camera = {.orientation = bot_aim(&shell, vec3(0, 0, 0), target)};
        float miss = INFINITY;
        for (int step = 0; step < 900; step++)
            miss = float_min(
                miss, vec3_distance(shot_position_after(&shell, camera, (float)step / 10), target));
        assert_at_most(miss, 0.2);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bots_aim_a_tuned_shell_by_its_own_speed),
        cmocka_unit_test(every_type_of_shot_is_aimed_to_pass_through_its_target),
        cmocka_unit_test(a_bot_flies_about_and_fires_all_four_shots_at_its_rate_until_told_to_stop),
        cmocka_unit_test(a_bot_moves_to_a_new_worlds_start_view_and_fires_on),
        cmocka_unit_test(bots_and_opponents_fire_from_above_the_sides_of_a_valley),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
