#include "tests/network/worlds.h"

static void players_follow_a_run_of_new_worlds_within_the_cap(void **state) {
    (void)state;
    for (uint64_t seed = 1; seed <= 8; seed++) {
        Rig *rig = rig_from(bouncing_scene(20), (SessionsConfig){.first_counter = 65500}, seed);
        RigClient *early = rig_join(rig, AWFUL_LINK);
        rig_run(rig, SECONDS(3));
        RigClient *joining = rig_join(rig, AWFUL_LINK);
        for (int pause = (int)seed; pause < SECONDS(2); pause *= 2) {
            rig_run(rig, pause);
            change_world(rig, bouncing_scene(10 + (uint32_t)pause % 20));
        }
        change_world(rig, wall_scene());
        rig_run(rig, SECONDS(8));
        assert_sees_the_world(rig, early);
        assert_sees_the_world(rig, joining);
        assert_at_least(client_session_world_number(early->session), 2);
        assert_near(rig_view(rig, early)->tick, rig->game.tick, 30);
        assert_at_most(early->down_meter.fullest_second * 0.008, DEFAULT_BANDWIDTH_KBIT_S);
        assert_int_equal(sessions_stats(rig->sessions).players_joined, 2);
        rig_destroy(rig);
    }
}

static void each_shot_is_fired_once_across_changes_of_world(void **state) {
    (void)state;
    Rig *rig = rig_from(wall_scene(), (SessionsConfig){0}, 1);
    RigClient *client = join_and_wait(rig, AWFUL_LINK);
    for (int tick = 1; tick <= SECONDS(20); tick++) {
        if (tick % 20 == 0) client_session_fire(client->session, SHOT_LASER, rig->now);
        if (tick % 101 == 0) change_world(rig, wall_scene());
        rig_run(rig, 1);
    }
    rig_run(rig, SECONDS(4));
    ClientStats stats = client_session_stats(client->session);
    assert_int_equal(stats.shots_sent, 60);
    assert_int_equal(stats.shots_accepted + stats.shots_refused, 60);
    assert_int_equal(sessions_stats(rig->sessions).shots_fired, stats.shots_accepted);
    assert_at_least(stats.shots_accepted, 55);
    rig_destroy(rig);
}

static void nothing_of_the_old_world_is_drawn_in_the_new(void **state) {
    (void)state;
    Rig *rig = rig_from(wall_scene(), (SessionsConfig){0}, 1);
    RigClient *client = join_and_wait(rig, BAD_LINK);
    assert_true(client_session_fire(client->session, SHOT_FIREBALL, rig->now));
    rig_run(rig, SECONDS(1));
    assert_int_equal(rig_view(rig, client)->shot_count, 1);
    change_world(rig, empty_scene());
    for (int tick = 0; tick < SECONDS(3); tick++) {
        rig_run(rig, 1);
        if (client_session_world_number(client->session) == 1) continue;
        const View *view = rig_view(rig, client);
        assert_int_equal(view->body_count + view->shot_count, 0);
    }
    assert_int_equal(client_session_world_number(client->session), 2);
    rig_destroy(rig);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(players_follow_a_run_of_new_worlds_within_the_cap),
        cmocka_unit_test(each_shot_is_fired_once_across_changes_of_world),
        cmocka_unit_test(nothing_of_the_old_world_is_drawn_in_the_new),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
