#include <string.h>

#include "common/protocol/messages.h"
#include "tests/network/worlds.h"

static void a_shot_is_drawn_at_the_muzzle_in_the_frame_of_the_click(void **state) {
    (void)state;
    Rig *rig = rig_from(empty_scene(), (SessionsConfig){0}, 1);
    RigClient *client = join_and_wait(rig, BAD_LINK);
    assert_true(client_session_fire(client->session, SHOT_FIREBALL, rig->now));
    const View *view = rig_view(rig, client);
    assert_int_equal(view->shot_count, 1);
    assert_true(view->shots[0].is_own && view->shots[0].type == SHOT_FIREBALL);
    assert_vec3_near(view->shots[0].position, vec3(0, 3, 12), 0.001);

    assert_near(client_session_cooldown(client->session, rig->now), 0.35, 1e-6);
    assert_false(client_session_fire(client->session, SHOT_LASER, rig->now + 349 * MILLISECOND));
    assert_true(client_session_fire(client->session, SHOT_LASER, rig->now + 350 * MILLISECOND));
    rig_destroy(rig);
}

static void
an_own_shot_blends_into_the_servers_and_bounces_where_others_see_it_bounce(void **state) {
    (void)state;
    Scene scene = empty_scene();
    tp_body_def *wall = add_cube(&scene, vec3(0, 5, -4));
    wall->shape = tp_box(20, 10, 1);
    wall->is_static = true;
    Rig *rig = rig_from(scene, (SessionsConfig){0}, 1);
    RigClient *shooter = join_and_wait(rig, BAD_LINK), *watcher = join_and_wait(rig, BAD_LINK);
    rig_run(rig, SECONDS(2));
    client_session_fire(shooter->session, SHOT_PISTOL, rig->now);

    ViewShot last = rig_view(rig, shooter)->shots[0];
    for (int tick = 1; tick <= SECONDS(3); tick++) {
        rig_run(rig, 1);
        const View *view = rig_view(rig, shooter);
        assert_int_equal(view->shot_count, 1);
        assert_int_equal(view->shots[0].id, last.id);
        float stride = last.position.z - view->shots[0].position.z;
        // At 20 m/s it goes a third of a metre a tick, for 15.3 m.
        assert_between(stride, tick < 45 ? 0.1 : -0.1, 0.45);
        last = view->shots[0];
        assert_at_least(last.position.z, -3.5);
    }
    const View *watched = client_session_view(watcher->session, rig_view(rig, shooter)->tick);
    assert_false(watched->shots[0].is_own);
    assert_vec3_near(last.position, watched->shots[0].position, 0.02);

    rig_run(rig, SECONDS(2.5));
    assert_int_equal(rig_view(rig, shooter)->shot_count, 0);
    assert_int_equal(rig_view(rig, watcher)->shot_count, 0);
    rig_destroy(rig);
}

static void a_shot_is_drawn_for_five_seconds_and_removed_by_the_next_update(void **state) {
    (void)state;
    Scene scene = empty_scene();
    array_push(&scene.shots, (SceneShot){60, 0, SHOT_FIREBALL, {{0, 9, 0}, quat_identity()}});
    Rig *rig = rig_from(scene, (SessionsConfig){0}, 1);
    RigClient *client = join_and_wait(rig, GOOD_LINK);
    rig_run(rig, SECONDS(6) + 4 - (int)rig->game.tick);
    assert_int_equal(client_session_view(client->session, SECONDS(6) - 0.5)->shot_count, 1);
    assert_int_equal(client_session_view(client->session, SECONDS(6) + 1)->shot_count, 0);
    rig_destroy(rig);
}

static void each_command_is_fired_once_and_in_order_however_bad_the_link(void **state) {
    (void)state;
    Rig *rig = rig_from(empty_scene(), (SessionsConfig){.first_counter = 65500}, 1);
    RigClient *client = join_and_wait(rig, AWFUL_LINK);
    uint32_t sent = 0, fired = 0;
    for (int tick = 0; tick < SECONDS(35); tick++) {
        // The camera's x tells which command a shot came from.
        client_session_set_camera(client->session, (Pose){{(float)sent, 3, 0}, quat_identity()});
        if (tick < SECONDS(30)) sent += client_session_fire(client->session, SHOT_LASER, rig->now);
        rig_run(rig, 1);
        for (size_t i = 0; i < rig->commands.count; i++, fired++)
            assert_near(rig->commands.items[i].fire.camera.position.x, fired, 0);
    }
    assert_at_least(sent, 250);
    assert_int_equal(fired, sent);
    assert_int_equal(client_session_stats(client->session).shots_accepted, sent);
    assert_at_most(client->up_meter.fullest_second, 24000.0 / 8);
    rig_destroy(rig);
}

static void assert_refused(const Rig *rig, const RigClient *client, uint64_t least,
                           const char *words) {
    ClientStats stats = client_session_stats(client->session);
    assert_at_least(stats.shots_refused, least);
    assert_int_equal(stats.shots_accepted + stats.shots_refused, stats.shots_sent);
    assert_non_null(strstr(stats.last_refusal, words));
    assert_int_equal(sessions_stats(rig->sessions).shots_fired, stats.shots_accepted);
}

static void a_shot_from_a_camera_that_jumped_is_refused_and_vanishes(void **state) {
    (void)state;
    Rig *rig = rig_from(empty_scene(), (SessionsConfig){0}, 1);
    RigClient *client = join_and_wait(rig, BAD_LINK);
    rig_run(rig, SECONDS(1));
    client_session_set_camera(client->session, (Pose){{500, 3, 12}, quat_identity()});
    client_session_fire(client->session, SHOT_PISTOL, rig->now);
    rig_run(rig, SECONDS(1));
    assert_refused(rig, client, 1, "camera moved faster");
    assert_int_equal(rig_view(rig, client)->shot_count, 0);

    rig_run(rig, SECONDS(4));  // long enough to have flown there
    client_session_fire(client->session, SHOT_PISTOL, rig->now);
    rig_run(rig, SECONDS(1));
    assert_int_equal(client_session_stats(client->session).shots_accepted, 1);
    rig_destroy(rig);
}

static void a_camera_at_full_speed_may_fire_all_the_way(void **state) {
    (void)state;
    Rig *rig = rig_from(empty_scene(), (SessionsConfig){0}, 1);
    RigClient *client = join_and_wait(rig, AWFUL_LINK);
    for (int tick = 0; tick < SECONDS(18); tick++) {
        float x = CAMERA_MAX_SPEED * (float)tick / TICKS_PER_SECOND;
        client_session_set_camera(client->session, (Pose){{x, 3, 12}, quat_identity()});
        client_session_fire(client->session, SHOT_ARTILLERY, rig->now);
        rig_run(rig, 1);
    }
    assert_at_least(client_session_stats(client->session).shots_accepted, 35);
    assert_int_equal(client_session_stats(client->session).shots_refused, 0);
    rig_destroy(rig);
}

static bool turn_lasers_into_artillery(void *context, Datagram *datagram, bool is_from_server) {
    (void)context;
    Message message;
    if (is_from_server || !message_read(&message, datagram->bytes, datagram->size)) return true;
    for (uint32_t i = 0; message.kind == MESSAGE_INPUT && i < message.input.fire_count; i++)
        message.input.fires[i].type = SHOT_ARTILLERY;
    return message_write(&message, datagram, MAX_MESSAGE_BYTES);
}

static void a_client_that_ignores_the_cooldown_gains_no_more_than_a_second(void **state) {
    (void)state;
    Rig *rig = rig_from(empty_scene(), (SessionsConfig){0}, 1);
    RigClient *client = join_and_wait(rig, GOOD_LINK);
    rig->tap = turn_lasers_into_artillery;
    for (int tick = 0; tick < SECONDS(9); tick++) {
        client_session_fire(client->session, SHOT_LASER, rig->now);
        rig_run(rig, 1);
    }
    rig_run(rig, SECONDS(1));
    assert_refused(rig, client, 60, "too soon");
    assert_between(sessions_stats(rig->sessions).shots_fired, 9 / 0.45, 1 + 1.05 * 10.3 / 0.45);
    rig_destroy(rig);
}

static void a_shot_for_which_the_world_has_no_room_is_refused(void **state) {
    (void)state;
    Rig *rig = rig_from(empty_scene(), (SessionsConfig){0}, 1);
    rig->game.entities.player_shot_room = 1;
    RigClient *client = join_and_wait(rig, GOOD_LINK);
    for (int shot = 0; shot < 2; shot++) {
        client_session_fire(client->session, SHOT_PISTOL, rig->now);
        rig_run(rig, SECONDS(1));
    }
    assert_refused(rig, client, 1, "no room");
    assert_int_equal(rig->game.entities.live_shots.count, 1);
    rig_destroy(rig);
}

static void a_newcomer_does_not_take_the_last_players_shots_for_its_own(void **state) {
    (void)state;
    Rig *rig = rig_from(empty_scene(), (SessionsConfig){0}, 1);
    RigClient *client = join_and_wait(rig, GOOD_LINK);
    client_session_fire(client->session, SHOT_PISTOL, rig->now);
    rig_run(rig, 10);
    rig_leave(rig, client);
    client = join_and_wait(rig, GOOD_LINK);
    rig_run(rig, SECONDS(1));
    assert_int_equal(rig_view(rig, client)->shot_count, 1);
    assert_false(rig_view(rig, client)->shots[0].is_own);
    rig_destroy(rig);
}

static Scene tuned_scene(void) {
    Scene scene = empty_scene();
    scene.tunings.of[SHOT_LASER] = (ShotTuning){5, 0.7f, 300, 60};
    scene.tunings.of[SHOT_ARTILLERY].cooldown_ticks = 6;
    scene.blast = (BlastSpec){.radius = 4, .impulse = 5};
    return scene;
}

static void a_new_worlds_tuning_is_what_everyone_predicts_and_draws(void **state) {
    (void)state;
    Rig *rig = rig_from(empty_scene(), (SessionsConfig){0}, 1);
    RigClient *shooter = join_and_wait(rig, BAD_LINK), *watcher = join_and_wait(rig, BAD_LINK);
    assert_false(client_session_world(shooter->session)->fireballs_burst);
    change_world(rig, tuned_scene());
    rig_run(rig, SECONDS(2));
    assert_true(client_session_world(shooter->session)->fireballs_burst);
    assert_true(client_session_fire(shooter->session, SHOT_LASER, rig->now));
    assert_near(client_session_cooldown(shooter->session, rig->now), 1, 1e-6);
    float last = 12;
    for (int tick = 1; tick <= SECONDS(2); tick++) {
        rig_run(rig, 1);
        ViewShot shot = rig_view(rig, shooter)->shots[0];
        assert_between(last - shot.position.z, 2, 6);  // 5 m a tick, less the lead it gives back
        assert_near(shot.radius, 0.7, 1e-6);
        last = shot.position.z;
    }
    const View *watched = client_session_view(watcher->session, rig_view(rig, shooter)->tick);
    assert_near(watched->shots[0].position.z, last, 0.5);
    assert_near(watched->shots[0].radius, 0.7, 1e-6);
    rig_destroy(rig);
}

static void the_server_holds_players_to_the_tuned_cooldown(void **state) {
    (void)state;
    Rig *rig = rig_from(empty_scene(), (SessionsConfig){0}, 1);
    RigClient *client = join_and_wait(rig, GOOD_LINK);
    change_world(rig, tuned_scene());
    for (int tick = 0; tick < SECONDS(6); tick++) {
        if (tick >= SECONDS(1)) client_session_fire(client->session, SHOT_ARTILLERY, rig->now);
        rig_run(rig, 1);
    }
    assert_between(client_session_stats(client->session).shots_accepted, 42, 50);
    assert_int_equal(client_session_stats(client->session).shots_refused, 0);
    rig_destroy(rig);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_shot_is_drawn_at_the_muzzle_in_the_frame_of_the_click),
        cmocka_unit_test(
            an_own_shot_blends_into_the_servers_and_bounces_where_others_see_it_bounce),
        cmocka_unit_test(a_shot_is_drawn_for_five_seconds_and_removed_by_the_next_update),
        cmocka_unit_test(each_command_is_fired_once_and_in_order_however_bad_the_link),
        cmocka_unit_test(a_shot_from_a_camera_that_jumped_is_refused_and_vanishes),
        cmocka_unit_test(a_camera_at_full_speed_may_fire_all_the_way),
        cmocka_unit_test(a_client_that_ignores_the_cooldown_gains_no_more_than_a_second),
        cmocka_unit_test(a_shot_for_which_the_world_has_no_room_is_refused),
        cmocka_unit_test(a_newcomer_does_not_take_the_last_players_shots_for_its_own),
        cmocka_unit_test(a_new_worlds_tuning_is_what_everyone_predicts_and_draws),
        cmocka_unit_test(the_server_holds_players_to_the_tuned_cooldown),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
