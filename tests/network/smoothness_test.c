#include "tests/network/worlds.h"

typedef struct {
    double least_rate, most_rate;  // of the view, in ticks to each of the server's
    double least_lag, most_lag;    // ticks behind the server
} Steadiness;

static Steadiness watch_clock(Rig *rig, const RigClient *client, int ticks) {
    Steadiness seen = {HUGE_VAL, -HUGE_VAL, HUGE_VAL, -HUGE_VAL};
    for (int i = 0; i < ticks; i++) {
        double before = client_session_view_tick(client->session, rig->now);
        rig_run(rig, 1);
        double tick = client_session_view_tick(client->session, rig->now);
        double lag = (double)rig->game.tick - tick;
        seen =
            (Steadiness){fmin(seen.least_rate, tick - before), fmax(seen.most_rate, tick - before),
                         fmin(seen.least_lag, lag), fmax(seen.most_lag, lag)};
    }
    return seen;
}

static void assert_steady(Steadiness seen, double wobble, double least_lag, double most_lag) {
    assert_at_least(seen.least_rate, 1 - wobble);
    assert_at_most(seen.most_rate, 1 + wobble);
    assert_at_least(seen.least_lag, least_lag);
    assert_at_most(seen.most_lag, most_lag);
}

static Rig *watched_rig(LinkFaults faults) {
    Rig *rig = rig_from(bouncing_scene(4), (SessionsConfig){0}, 1);
    join_and_wait(rig, faults);
    rig_run(rig, SECONDS(4));
    return rig;
}

static void the_view_runs_evenly_and_under_200_ms_late_on_a_bad_link(void **state) {
    (void)state;
    Rig *rig = watched_rig(BAD_LINK);
    assert_steady(watch_clock(rig, rig->clients, SECONDS(30)), 0.04, 7, 11);
    assert_near(client_session_stats(rig->clients->session).round_trip, 0.115, 0.025);
    rig_destroy(rig);
}

static void the_view_follows_a_server_whose_clock_drifts(void **state) {
    (void)state;
    for (int percent = -1; percent <= 1; percent += 2) {
        Rig *rig = watched_rig(BAD_LINK);
        rig->tick_length += rig->tick_length * percent / 100;
        assert_steady(watch_clock(rig, rig->clients, SECONDS(60)), 0.05, 7, 12);
        rig_destroy(rig);
    }
}

static void the_view_follows_a_changed_route_without_a_jump(void **state) {
    (void)state;
    Rig *rig = watched_rig(GOOD_LINK);
    rig_set_faults(rig->clients, (LinkFaults){.lag = 300});
    assert_steady(watch_clock(rig, rig->clients, SECONDS(8)), 0.3, 4, 22);
    assert_steady(watch_clock(rig, rig->clients, SECONDS(2)), 0.01, 13, 16);
    rig_set_faults(rig->clients, GOOD_LINK);
    assert_steady(watch_clock(rig, rig->clients, SECONDS(8)), 0.3, 4, 22);
    assert_steady(watch_clock(rig, rig->clients, SECONDS(2)), 0.01, 4, 7);
    rig_destroy(rig);
}

/// In seconds, by watching the view, which the reported delay must agree with.
static double measure_delay(Rig *rig, double round_trip) {
    Steadiness seen = watch_clock(rig, rig->clients, SECONDS(1));
    double delay = (seen.least_lag + seen.most_lag) / 2 / TICKS_PER_SECOND - round_trip / 2;
    assert_near(client_session_stats(rig->clients->session).view_delay, delay, 0.025);
    return delay;
}

static void the_delay_grows_with_jitter_and_shrinks_again(void **state) {
    (void)state;
    Rig *rig = watched_rig((LinkFaults){.lag = 200});
    double steady = measure_delay(rig, 0.2);
    assert_at_most(steady, 0.1);
    rig_set_faults(rig->clients, (LinkFaults){.lag = 200, .jitter = 100});
    rig_run(rig, SECONDS(6));
    assert_between(measure_delay(rig, 0.2), steady + 0.05, 0.2);
    rig_set_faults(rig->clients, (LinkFaults){.lag = 200});
    rig_run(rig, SECONDS(8));
    assert_near(measure_delay(rig, 0.2), steady, 0.005);
    rig_destroy(rig);
}

static double delay_under_cap(uint32_t kbit_s) {
    Rig *rig = rig_from(bouncing_scene(30), (SessionsConfig){.kbit_s = kbit_s}, 1);
    join_and_wait(rig, GOOD_LINK);
    rig_run(rig, SECONDS(12));
    double delay = measure_delay(rig, 0);
    rig_destroy(rig);
    return delay;
}

static void the_delay_is_longer_when_the_cap_cannot_carry_the_world(void **state) {
    (void)state;
    assert_between(delay_under_cap(48), delay_under_cap(MAX_BANDWIDTH_KBIT_S) + 0.02, 0.13);
}

static void in_an_outage_the_view_runs_on_briefly_waits_and_then_catches_up(void **state) {
    (void)state;
    Rig *rig = watched_rig(BAD_LINK);
    rig_set_faults(rig->clients, DEAD_LINK);
    assert_steady(watch_clock(rig, rig->clients, SECONDS(1)), 0.04, 7, 11);
    rig_run(rig, SECONDS(1));
    assert_near(watch_clock(rig, rig->clients, SECONDS(3)).most_rate, 0, 0);
    rig_set_faults(rig->clients, BAD_LINK);
    assert_at_least(watch_clock(rig, rig->clients, SECONDS(4)).least_rate, 0);
    assert_steady(watch_clock(rig, rig->clients, SECONDS(2)), 0.04, 7, 12);
    rig_destroy(rig);
}

static void the_view_finds_a_server_again_that_stood_still_for_seconds(void **state) {
    (void)state;
    Rig *rig = watched_rig(BAD_LINK);
    rig->now += 5 * SECOND;
    assert_at_least(watch_clock(rig, rig->clients, SECONDS(6)).least_rate, 0);
    assert_steady(watch_clock(rig, rig->clients, SECONDS(2)), 0.04, 7, 12);
    rig_destroy(rig);
}

static void an_overloaded_server_says_so_drops_nobody_and_is_followed_evenly(void **state) {
    (void)state;
    Rig *rig = watched_rig(BAD_LINK);
    assert_near(client_session_stats(rig->clients->session).server_pace, 1, 0);
    rig->tick_length *= 4;
    rig_run(rig, 300);
    assert_steady(watch_clock(rig, rig->clients, 600), 0.1, 4, 9);
    assert_int_equal(sessions_stats(rig->sessions).pace, 25);
    assert_near(client_session_stats(rig->clients->session).server_pace, 0.25, 1e-6);
    assert_int_equal(sessions_stats(rig->sessions).players, 1);
    assert_true(client_session_fire(rig->clients->session, SHOT_LASER, rig->now));
    assert_near(client_session_cooldown(rig->clients->session, rig->now), 4 * 0.1, 1e-3);
    rig_destroy(rig);
}

static void no_body_jumps_from_frame_to_frame_even_on_an_awful_link(void **state) {
    (void)state;
    Rig *rig = watched_rig(AWFUL_LINK);
    Vec3 last[16];
    float speed = 0;  // the highest of any ball so far
    for (int tick = 0; tick < SECONDS(20); tick++) {
        rig_run(rig, 1);
        const View *view = rig_view(rig, rig->clients);
        assert_int_equal(view->body_count, 16);
        for (EntityId id = 0; id < 16; id++) {
            speed = float_max(speed, vec3_length(game_entity_state(&rig->game, id).velocity));
            // A ball's own stride, and a third of a correction as high as it bounces.
            float height = speed * speed / (2 * -rig->game.world_settings.gravity.y);
            if (tick > SECONDS(1))
                assert_vec3_near(view->bodies[id].pose.position, last[id], speed / 60 + height / 3);
            last[id] = view->bodies[id].pose.position;
        }
    }
    rig_destroy(rig);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_view_runs_evenly_and_under_200_ms_late_on_a_bad_link),
        cmocka_unit_test(the_view_follows_a_server_whose_clock_drifts),
        cmocka_unit_test(the_view_follows_a_changed_route_without_a_jump),
        cmocka_unit_test(the_delay_grows_with_jitter_and_shrinks_again),
        cmocka_unit_test(the_delay_is_longer_when_the_cap_cannot_carry_the_world),
        cmocka_unit_test(in_an_outage_the_view_runs_on_briefly_waits_and_then_catches_up),
        cmocka_unit_test(the_view_finds_a_server_again_that_stood_still_for_seconds),
        cmocka_unit_test(an_overloaded_server_says_so_drops_nobody_and_is_followed_evenly),
        cmocka_unit_test(no_body_jumps_from_frame_to_frame_even_on_an_awful_link),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
