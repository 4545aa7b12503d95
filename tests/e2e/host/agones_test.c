// A server in a fleet, with a stand-in for its sidecar. What takes minutes is tested without the
// server, on simulated time.
#include <signal.h>
#include <stdio.h>

#include "common/base/memory.h"
#include "server/host/agones/agones.h"
#include "tests/e2e/host/fixture.h"
#include "tests/e2e/host/stand_in.h"

#define PLAYERS(count, capacity)                                                                   \
    "PATCH /v1beta1/counters/players {\"count\": \"" #count "\", \"capacity\": \"" #capacity "\"}"
#define WITH_SIDECAR(test) cmocka_unit_test_setup_teardown(test, set_up, tear_down)
#define DAY (86400 * SECOND)

static uint16_t port;
static char setting[64];
static Agones *agones;

static int set_up(void **state) {
    port = stand_in_listen();
    snprintf(setting, sizeof setting, "AGONES_SDK_HTTP_PORT=%u", port);
    return fixture_set_up(state);
}

static int tear_down(void **state) {
    stand_in_close();
    agones_stop(agones);
    agones = NULL;
    return fixture_tear_down(state);
}

static void start_reporting(void) {
    stand_in_serve();
    agones = agones_start((AgonesConfig){port, .grace = 10}, &(Error){0});
    assert_non_null(agones);
}

static void a_server_is_ready_then_allocated_and_shuts_down_once_empty(void **state) {
    HostFixture *fixture = *state;
    stand_in_serve();
    // Through a proxy, the stand-in would be asked for a whole URL, and not for a path.
    char proxy[64];
    snprintf(proxy, sizeof proxy, "http_proxy=http://127.0.0.1:%u", port);
    fixture_host(fixture,
                 SERVER("--scene=classic", "--port=0", "--max-players=5", "--bots=1", "--grace=0"),
                 (const char *[]){setting, proxy, "no_proxy=", "NO_PROXY=", NULL});
    stand_in_await("POST /health {}", 1);
    stand_in_await(PLAYERS(0, 4), 1);
    process_wait_for(&fixture->server, "joined: #0");
    assert_int_equal(stand_in_count("POST /allocate"), 0);

    process_start(&fixture->bots, BOTS(fixture->address, "--count=2", "--duration=600"), NULL);
    stand_in_await(PLAYERS(2, 4), 1);
    stand_in_await("POST /allocate {}", 1);
    assert_int_equal(stand_in_count("POST /shutdown"), 0);
    kill(fixture->bots.id, SIGTERM);
    assert_ends_saying(&fixture->server, 0, "everyone has left");
    assert_int_equal(stand_in_count("POST /ready {}"), 1);
    assert_int_equal(stand_in_count("POST /allocate {}"), 1);
    assert_int_equal(stand_in_count("POST /shutdown {}"), 1);
}

static void a_sidecar_that_never_answers_stops_neither_the_game_nor_its_end(void **state) {
    HostFixture *fixture = *state;
    fixture_host(fixture, SERVER("--scene=classic", "--port=0", "--grace=0"),
                 (const char *[]){setting, NULL});
    stand_in_await_caller();
    fixture_join_and_leave(fixture, "guest", NULL);
    assert_ends_saying(&fixture->server, 0, "/shutdown: Timeout");
}

static void a_server_that_cannot_start_tells_the_sidecar_nothing(void **state) {
    HostFixture *fixture = *state;
    stand_in_serve();
    process_start(&fixture->server, SERVER("--scene=classic", "--port=0", "--trace=no/such"),
                  (const char *[]){setting, NULL});
    assert_ends_saying(&fixture->server, 2, "no/such");
    assert_int_equal(stand_in_count(""), 0);
}

static void a_bad_port_is_refused(void **state) {
    HostFixture *fixture = *state;
    const char *ports[] = {"0", "65536", "-1", "9358 ", "http"};
    for (size_t i = 0; i < COUNT_OF(ports); i++) {
        snprintf(setting, sizeof setting, "AGONES_SDK_HTTP_PORT=%s", ports[i]);
        process_start(&fixture->server, SERVER("--port=0"), (const char *[]){setting, NULL});
        assert_ends_saying(&fixture->server, 2, "AGONES_SDK_HTTP_PORT: \"");
    }
}

static void a_player_who_returns_within_the_grace_period_keeps_the_server(void **state) {
    (void)state;
    start_reporting();
    assert_true(agones_tick(agones, 0, 8, 0));
    assert_true(agones_tick(agones, 0, 8, DAY));
    assert_true(agones_tick(agones, 1, 8, 2 * DAY));
    assert_true(agones_tick(agones, 0, 8, 2 * DAY + 9 * SECOND));
    assert_true(agones_tick(agones, 1, 8, 2 * DAY + 10 * SECOND));
    assert_true(agones_tick(agones, 0, 8, 2 * DAY + 19 * SECOND));
    assert_false(agones_tick(agones, 0, 8, 2 * DAY + 21 * SECOND));
}

static void a_matchmakers_allocation_stands_for_five_minutes_without_players(void **state) {
    (void)state;
    stand_in_refuse("/ready");  // as if only the reply was lost
    stand_in_set_state("Allocated");
    start_reporting();
    assert_true(agones_tick(agones, 0, 7, 0));
    stand_in_await("POST /ready", 1);
    assert_true(agones_tick(agones, 0, 8, 0));
    stand_in_await(PLAYERS(0, 8), 1);
    assert_true(agones_tick(agones, 0, 8, 0));
    assert_true(agones_tick(agones, 0, 8, 299 * SECOND));
    assert_false(agones_tick(agones, 0, 8, 301 * SECOND));
    assert_int_equal(stand_in_count("POST /ready"), 1);
    assert_int_equal(stand_in_count("POST /allocate"), 0);
}

static void a_refused_call_is_repeated_but_health_needs_a_tick(void **state) {
    (void)state;
    stand_in_refuse("/v1beta1/counters/players");
    start_reporting();
    assert_true(agones_tick(agones, 1, 8, 0));
    stand_in_await(PLAYERS(1, 8), 2);
    assert_int_equal(stand_in_count("POST /allocate"), 1);
    assert_int_equal(stand_in_count("POST /health"), 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_SIDECAR(a_server_is_ready_then_allocated_and_shuts_down_once_empty),
        WITH_SIDECAR(a_sidecar_that_never_answers_stops_neither_the_game_nor_its_end),
        WITH_SIDECAR(a_server_that_cannot_start_tells_the_sidecar_nothing),
        WITH_SIDECAR(a_bad_port_is_refused),
        WITH_SIDECAR(a_player_who_returns_within_the_grace_period_keeps_the_server),
        WITH_SIDECAR(a_matchmakers_allocation_stands_for_five_minutes_without_players),
        WITH_SIDECAR(a_refused_call_is_repeated_but_health_needs_a_tick),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
