// Rounds on a real server, with the opponents that it starts.
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "client/connection/connection.h"
#include "tests/e2e/host/stage.h"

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
    Stage *stage = *state;
    write_file("wall.json", WALL);
    write_file("password", "sesame");
    stage_host(stage,
               SERVER("--scene=./wall.json", "--port=0", "--mode=versus", "--round=6", "--bots=3",
                      "--password-file=password", "--record=game", "--metrics=0"),
               NULL);
    process_wait_for(&stage->server, "3 playing");
    Address address;
    Error error;
    assert_true(address_parse(stage->address, &address, &error));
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
    process_wait_for(&stage->server, heard.line.text);

    watch_until(connection, PHASE_COUNTDOWN);
    connection_close(connection);
    stage_await_metric(stage, "\ntopple_rounds_total ", 1);
    stage_await_metric(stage, "topple_mode{mode=\"versus\"} ", 1);
    stage_type(stage, "quit", "new world: ./wall.json");
    assert_int_equal(process_finish(&stage->server), 0);
    process_start(&stage->other, REPLAY("game"), NULL);
    assert_int_equal(process_finish(&stage->other), 0);
}

static void the_console_changes_the_mode_and_the_opponents(void **state) {
    Stage *stage = *state;
    stage_host(stage, SERVER("--scene=classic", "--port=0", "--max-players=3"), NULL);
    stage_type(stage, "status", "mode sandbox: 0 of 2 down");
    stage_type(stage, "mode chess", "use sandbox, par or versus");
    stage_type(stage, "mode versus\nstatus", "mode versus: waiting for a player");
    stage_type(stage, "bots -1", "use 0 to 16");
    stage_type(stage, "bots 3", "no place for a person; use at most 2");
    stage_type(stage, "bots 2", "2 playing");
    stage_type(stage, "bots 0", "; 0 playing");
    assert_null(strstr(process_output(&stage->server), "has ended"));
}

static void opponents_end_with_a_server_that_is_killed(void **state) {
    Stage *stage = *state;
    assert_int_equal(prctl(PR_SET_CHILD_SUBREAPER, 1), 0);  // its orphans become our children
    stage_host(stage, SERVER("--scene=classic", "--port=0", "--bots=2"), NULL);
    process_wait_for(&stage->server, "2 playing");
    kill(stage->server.id, SIGKILL);
    process_finish(&stage->server);
    for (int i = 0; i < 2; i++) {
        int status = 0;
        assert_true(wait(&status) > 0);
        assert_true(WIFSIGNALED(status));  // and not by timing out
    }
}

static void a_missing_program_is_named(void **state) {
    Stage *stage = *state;
    process_start(&stage->server,
                  (const char *[]){"sh", "-c", "cp \"$0\" alone && exec ./alone \"$@\"",
                                   SERVER_PATH, "--bind=127.0.0.1", "--port=0", "--bots=1", NULL},
                  NULL);
    assert_ends_saying(&stage->server, 1, "/topple-bots: No such file or directory");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ON_STAGE(opponents_play_a_round_of_versus_and_a_player_sees_the_result),
        ON_STAGE(the_console_changes_the_mode_and_the_opponents),
        ON_STAGE(opponents_end_with_a_server_that_is_killed),
        ON_STAGE(a_missing_program_is_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
