// Rounds on a real server, with the opponents that it starts.
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "client/connection/connection.h"
#include "tests/e2e/host/fixture.h"

/// Light, and too wide to miss.
#define WALL                                                                                       \
    "{\"camera\": {\"position\": [0, 3, 10]}, \"builders\": [{\"build\": \"wall\","                \
    " \"columns\": 8, \"courses\": 5,"                                                             \
    " \"body\": {\"shape\": \"box\", \"size\": [1, 0.8, 0.3], \"mass\": 0.1}}]}"

static void watch_until(Connection *connection, RoundPhase phase) {
    const Round *round = &client_session_roster(connection_session(connection))->round;
    for (Nanoseconds limit = patience_begin(); round->mode != MODE_VERSUS || round->phase != phase;
         assert_true(patience_lasts(limit)))
        connection_service(connection, clock_now());
}

static void opponents_play_a_round_of_versus_and_a_player_sees_the_result(void **state) {
    HostFixture *fixture = *state;
    write_file("wall.json", WALL);
    write_file("password", "sesame");
    fixture_host(fixture,
                 SERVER("--scene=./wall.json", "--port=0", "--mode=versus", "--round=6", "--bots=3",
                        "--password-file=password", "--record=game", "--metrics=0"),
                 NULL);
    process_wait_for(&fixture->server, "3 playing");
    Address address;
    Error error;
    assert_true(address_parse(fixture->address, &address, &error));
    Connection *connection =
        connection_open(&address, &(JoinOptions){.password = {"sesame"}}, 1, &error);
    ClientSession *session = connection_session(connection);
    watch_until(connection, PHASE_OVER);

    // Scores may come a little after the phase.
    const ClientRoster *roster = client_session_roster(session);
    uint32_t sum = 0, top = 0;
    ChatLine heard = {0};
    for (Nanoseconds limit = patience_begin();
         sum != roster->round.fallen || !strstr(heard.line.text, " with ");
         assert_true(patience_lasts(limit))) {
        connection_service(connection, clock_now());
        if (!strstr(heard.line.text, " with ")) client_session_take_chat(session, &heard);
        sum = 0;
        for (uint32_t id = 0; id < MAX_PLAYERS; id++) {
            sum += roster->players[id].score;
            if (roster->players[id].score > top) top = roster->players[id].score;
        }
    }
    assert_at_least(top, 1);
    assert_int_equal(strtoul(strrchr(heard.line.text, ' '), NULL, 10), top);
    assert_int_equal(roster->players[client_session_player(session)].score, 0);
    assert_string_equal(roster->scene_name.text, "wall.json");
    process_wait_for(&fixture->server, heard.line.text);

    watch_until(connection, PHASE_COUNTDOWN);
    connection_close(connection);
    fixture_await_metric(fixture, "\ntopple_rounds_total ", 1);
    fixture_await_metric(fixture, "topple_mode{mode=\"versus\"} ", 1);
    fixture_type(fixture, "quit", "new world: ./wall.json");
    assert_int_equal(process_finish(&fixture->server), 0);
    process_start(&fixture->other, REPLAY("game"), NULL);
    assert_int_equal(process_finish(&fixture->other), 0);
}

static void the_console_changes_the_mode_and_the_opponents(void **state) {
    HostFixture *fixture = *state;
    fixture_host(fixture, SERVER("--scene=classic", "--port=0", "--max-players=3"), NULL);
    fixture_type(fixture, "status", "mode sandbox: 0 of 2 down");
    fixture_type(fixture, "mode chess", "use sandbox, par or versus");
    fixture_type(fixture, "mode versus\nstatus", "mode versus: waiting for a player");
    fixture_type(fixture, "bots -1", "use 0 to 16");
    fixture_type(fixture, "bots 3", "no place for a person; use at most 2");
    fixture_type(fixture, "bots 2", "2 playing");
    fixture_type(fixture, "bots 0", "; 0 playing");
    assert_null(strstr(process_output(&fixture->server), "has ended"));
}

static void opponents_end_with_a_server_that_is_killed(void **state) {
    HostFixture *fixture = *state;
    assert_int_equal(prctl(PR_SET_CHILD_SUBREAPER, 1), 0);  // its orphans become our children
    fixture_host(fixture, SERVER("--scene=classic", "--port=0", "--bots=2"), NULL);
    process_wait_for(&fixture->server, "2 playing");
    kill(fixture->server.id, SIGKILL);
    process_finish(&fixture->server);
    for (int i = 0; i < 2; i++) {
        int status = 0;
        assert_true(wait(&status) > 0);
        assert_true(WIFSIGNALED(status));  // and not by timing out
    }
}

static void a_missing_program_is_named(void **state) {
    HostFixture *fixture = *state;
    process_start(&fixture->server,
                  (const char *[]){"sh", "-c", "cp \"$0\" alone && exec ./alone \"$@\"",
                                   SERVER_PATH, "--bind=127.0.0.1", "--port=0", "--bots=1", NULL},
                  NULL);
    assert_ends_saying(&fixture->server, 1, "/topple-bots: No such file or directory");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_FIXTURE(opponents_play_a_round_of_versus_and_a_player_sees_the_result),
        WITH_FIXTURE(the_console_changes_the_mode_and_the_opponents),
        WITH_FIXTURE(opponents_end_with_a_server_that_is_killed),
        WITH_FIXTURE(a_missing_program_is_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
