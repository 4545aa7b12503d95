#include "common/base/memory.h"
#include "tests/network/view_error.h"
#include "tests/network/worlds.h"

static double kbit_s_over(Rig *rig, const Meter *meter, int seconds) {
    uint64_t before = meter->total;
    rig_run(rig, SECONDS(seconds));
    return (double)(meter->total - before) * 0.008 / seconds;
}

static void a_busy_world_fills_the_cap_and_never_passes_it(void **state) {
    (void)state;
    const uint32_t caps[] = {32, 100, 256, 1000};
    for (size_t i = 0; i < COUNT_OF(caps); i++) {
        Rig *rig = rig_from(bouncing_scene(caps[i] > 256 ? 60 : 30),
                            (SessionsConfig){.kbit_s = caps[i]}, 1);
        RigClient *client = rig_join(rig, BAD_LINK);
        rig_run(rig, SECONDS(1));
        assert_at_least(kbit_s_over(rig, &client->down_meter, 2), 0.8 * caps[i]);
        assert_at_most(client->down_meter.fullest_second * 0.008, caps[i]);
        rig_destroy(rig);
    }
}

static void a_world_at_rest_costs_under_three_kilobits_a_second(void **state) {
    (void)state;
    Rig *rig = rig_from(wall_scene(), (SessionsConfig){0}, 1);
    RigClient *client = join_and_wait(rig, BAD_LINK);
    join_and_wait(rig, BAD_LINK);
    rig_run(rig, SECONDS(4));
    assert_between(kbit_s_over(rig, &client->down_meter, 5), 1, 3);
    assert_between(kbit_s_over(rig, &client->up_meter, 5), 1, 4);
    rig_destroy(rig);
}

static void a_crowd_that_flies_about_leaves_room_in_the_cap(void **state) {
    (void)state;
    Rig *rig = rig_from(wall_scene(), (SessionsConfig){.max_players = MAX_PLAYERS}, 1);
    RigClient *client = join_and_wait(rig, BAD_LINK);
    for (int i = 1; i < MAX_PLAYERS; i++) rig_join_bot(rig, GOOD_LINK, (BotConfig){0});
    rig_run(rig, SECONDS(2));
    assert_at_most(kbit_s_over(rig, &client->down_meter, 2), 0.7 * DEFAULT_BANDWIDTH_KBIT_S);
    rig_destroy(rig);
}

static float error_seen_by(Rig *rig, const RigClient *client, Pose camera) {
    ViewError error = {.camera = camera};
    for (int tick = 0; tick < SECONDS(2); tick++) {
        rig_run(rig, 1);
        view_error_sample(&error, rig);
        view_error_update(&error, rig, client);
    }
    assert_at_least(error.pixels.count, 1000);
    float pixels = view_error_percentile(&error, 0.9);
    view_error_free(&error);
    return pixels;
}

static void what_is_on_the_screen_is_drawn_far_better_than_what_is_not(void **state) {
    (void)state;
    Rig *rig = rig_from(bouncing_scene(30), (SessionsConfig){.kbit_s = 64}, 1);
    RigClient *client = join_and_wait(rig, BAD_LINK);
    Pose ahead = {{0, 3, -29}, quat_identity()}, behind = {ahead.position, {0, 1, 0, 0}};
    client_session_set_camera(client->session, ahead);
    rig_run(rig, SECONDS(3));
    float seen = error_seen_by(rig, client, ahead);
    assert_at_least(error_seen_by(rig, client, behind), 3 * seen);

    client_session_set_camera(client->session, behind);
    rig_run(rig, SECONDS(0.7));
    assert_at_most(error_seen_by(rig, client, behind), 1.5f * seen);
    rig_destroy(rig);
}

static void a_wider_lens_spreads_the_updates_over_more_of_the_world(void **state) {
    (void)state;
    Rig *rig = rig_from(bouncing_scene(30), (SessionsConfig){.kbit_s = 64}, 1);
    RigClient *narrow = join_and_wait(rig, BAD_LINK), *usual = join_and_wait(rig, BAD_LINK);
    Pose camera = {{0, 3, -29}, quat_identity()};
    client_session_set_camera(narrow->session, camera);
    client_session_set_camera(usual->session, camera);
    client_session_set_lens(narrow->session, 0.2f, 1);
    rig_run(rig, SECONDS(3));
    float usual_error = error_seen_by(rig, usual, camera);
    assert_at_least(error_seen_by(rig, narrow, camera), 2 * usual_error);
    rig_destroy(rig);
}

static void a_body_at_rest_behind_the_camera_is_put_right_though_the_link_stays_full(void **state) {
    (void)state;
    Scene scene = bouncing_scene(20);
    add_cube(&scene, vec3(0, 0.5f, 20));
    Rig *rig = rig_from(scene, (SessionsConfig){.kbit_s = 48}, 1);
    RigClient *client = join_and_wait(rig, BAD_LINK);
    rig_run(rig, SECONDS(2));
    tp_body_apply_impulse(rig->game.world, rig->game.entities.items[400].body, (tp_vec3){3, 0, 0},
                          (tp_vec3){0, 0.3f, 20});
    rig_run(rig, SECONDS(178));
    assert_at_least(kbit_s_over(rig, &client->down_meter, 2), 35);
    Vec3 truth = game_entity_state(&rig->game, 400).pose.position;
    assert_at_least(truth.x, 0.15);
    assert_vec3_near(rig_view(rig, client)->bodies[400].pose.position, truth, 0.08);
    rig_destroy(rig);
}

/// A router that passes 100 kbit/s, and drops what would wait for more than 300 ms.
typedef struct {
    Rig *rig;
    Nanoseconds free_at;
    uint64_t passed, dropped;
} Bottleneck;

static bool squeeze(void *context, Datagram *datagram, bool is_from_server) {
    Bottleneck *neck = context;
    if (!is_from_server) return true;
    Nanoseconds wait = neck->free_at > neck->rig->now ? neck->free_at - neck->rig->now : 0;
    if (wait > 300 * MILLISECOND) {
        neck->dropped++;
        return false;
    }
    wait += (datagram->size + MESSAGE_OVERHEAD_BYTES) * (8 * SECOND / 100000);
    neck->free_at = neck->rig->now + wait;
    neck->rig->clients[0].down.faults.lag = 2000 * time_to_seconds(wait);
    neck->passed++;
    return true;
}

static void the_rate_comes_down_to_a_bottleneck_and_recovers_after_it(void **state) {
    (void)state;
    Rig *rig = rig_from(bouncing_scene(30), (SessionsConfig){0}, 1);
    RigClient *client = join_and_wait(rig, GOOD_LINK);
    Bottleneck neck = {.rig = rig};
    rig->tap = squeeze;
    rig->tap_context = &neck;
    rig_run(rig, SECONDS(6));
    neck.passed = neck.dropped = 0;
    assert_between(kbit_s_over(rig, &client->down_meter, 12), 70, 115);
    assert_at_most(neck.dropped, 0.1 * (double)neck.passed);

    rig->tap = NULL;
    rig_set_faults(client, GOOD_LINK);
    rig_run(rig, SECONDS(25));
    assert_at_least(kbit_s_over(rig, &client->down_meter, 1), 220);
    rig_destroy(rig);
}

/// A longer route that also loses packets looks just like a full queue.
static void the_rate_is_back_within_ten_seconds_of_a_long_bad_spell(void **state) {
    (void)state;
    Rig *rig = rig_from(bouncing_scene(30), (SessionsConfig){0}, 1);
    RigClient *client = join_and_wait(rig, GOOD_LINK);
    rig_run(rig, SECONDS(1));
    rig_set_faults(client, (LinkFaults){.lag = 400, .loss = 40});
    rig_run(rig, SECONDS(12));
    assert_at_most(kbit_s_over(rig, &client->down_meter, 1), 50);

    rig_set_faults(client, (LinkFaults){.lag = 100, .jitter = 5});
    rig_run(rig, SECONDS(9));
    assert_at_least(kbit_s_over(rig, &client->down_meter, 1), 220);
    rig_destroy(rig);
}

static void loss_without_a_queue_does_not_lower_the_rate(void **state) {
    (void)state;
    Rig *rig = rig_from(bouncing_scene(30), (SessionsConfig){0}, 1);
    RigClient *client = rig_join(rig, AWFUL_LINK);
    rig_run(rig, SECONDS(8));
    assert_at_least(kbit_s_over(rig, &client->down_meter, 4), 220);
    assert_near(client_session_stats(client->session).loss, 0.3, 0.15);
    rig_destroy(rig);
}

static void a_stalled_client_is_sent_almost_nothing_harms_nobody_and_catches_up(void **state) {
    (void)state;
    Rig *rig = rig_from(bouncing_scene(20), (SessionsConfig){0}, 1);
    RigClient *stalled = join_and_wait(rig, BAD_LINK), *other = join_and_wait(rig, BAD_LINK);
    rig_run(rig, SECONDS(2));
    float usual = error_seen_by(rig, other, rig->game.start_view);
    stalled->is_frozen = true;
    rig_run(rig, SECONDS(2));
    assert_at_most(kbit_s_over(rig, &stalled->down_meter, 6), 3);
    assert_at_most(error_seen_by(rig, other, rig->game.start_view), 1.5f * usual);

    stalled->is_frozen = false;
    rig_run(rig, SECONDS(3));
    assert_at_most(error_seen_by(rig, stalled, rig->game.start_view), 1.5f * usual);
    rig_destroy(rig);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_busy_world_fills_the_cap_and_never_passes_it),
        cmocka_unit_test(a_world_at_rest_costs_under_three_kilobits_a_second),
        cmocka_unit_test(a_crowd_that_flies_about_leaves_room_in_the_cap),
        cmocka_unit_test(what_is_on_the_screen_is_drawn_far_better_than_what_is_not),
        cmocka_unit_test(a_wider_lens_spreads_the_updates_over_more_of_the_world),
        cmocka_unit_test(a_body_at_rest_behind_the_camera_is_put_right_though_the_link_stays_full),
        cmocka_unit_test(the_rate_comes_down_to_a_bottleneck_and_recovers_after_it),
        cmocka_unit_test(the_rate_is_back_within_ten_seconds_of_a_long_bad_spell),
        cmocka_unit_test(loss_without_a_queue_does_not_lower_the_rate),
        cmocka_unit_test(a_stalled_client_is_sent_almost_nothing_harms_nobody_and_catches_up),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
