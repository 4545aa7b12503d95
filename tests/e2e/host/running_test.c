// A real server left to itself: passwords, metrics, and the ways in which it ends.
#include <fcntl.h>
#include <glob.h>
#include <signal.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/base/memory.h"
#include "tests/e2e/host/fixture.h"

static void a_password_keeps_others_out_and_the_admins_makes_an_admin(void **state) {
    HostFixture *fixture = *state;
    write_file("secret", "sesame\n");
    fixture_host(fixture,
                 SERVER("--scene=classic", "--port=0", "--password-file=secret", "--metrics=0"),
                 (const char *[]){"TOPPLE_ADMIN_PASSWORD=mellon", NULL});
    const char **bot = BOTS(fixture->address, "--count=1", "--duration=600");
    process_start(&fixture->bots, bot, NULL);
    assert_ends_saying(&fixture->bots, 1, "password");
    process_start(&fixture->bots, bot, (const char *[]){"TOPPLE_PASSWORD=barley", NULL});
    assert_ends_saying(&fixture->bots, 1, "password");
    process_wait_for(&fixture->server, "refused 127.0.0.1: wrong password");
    fixture_await_metric(fixture, "topple_refusals_total{reason=\"wrong_password\"} ", 2);

    fixture_join_and_leave(fixture, "guest", (const char *[]){"TOPPLE_PASSWORD=sesame", NULL});
    process_wait_for(&fixture->server, "joined: #0");
    fixture_join_and_leave(fixture, "keeper", (const char *[]){"TOPPLE_PASSWORD=mellon", NULL});
    process_wait_for(&fixture->server, "joined as an admin: #");
    assert_null(strstr(process_output(&fixture->server), "sesame"));
    assert_null(strstr(process_output(&fixture->server), "mellon"));
}

static void the_metrics_follow_the_game(void **state) {
    HostFixture *fixture = *state;
    fixture_host(fixture, SERVER("--scene=classic", "--port=0", "--metrics=0", "--name=a\"\n\x1b"),
                 NULL);
    fixture_await_metric(fixture, "\ntopple_info{name=\"a\\\"", 0);
    process_start(&fixture->bots, BOTS(fixture->address, "--count=2", "--duration=600"), NULL);
    fixture_await_metric(fixture, "\ntopple_players ", 2);
    fixture_await_metric(fixture, "\ntopple_shots_fired_total ", 1);
    fixture_await_metric(fixture, "topple_shortfalls{kind=\"pairs_refused\"} ", 0);
    fixture_await_metric(fixture, "\ntopple_sent_bytes_total ", 100);
    fixture_await_metric(fixture, "\ntopple_received_bytes_total ", 100);
    fixture_await_metric(fixture, "\nprocess_resident_memory_bytes ", 1 << 20);
    assert_null(strchr(process_output(&fixture->server), '\x1b'));
}

static void it_runs_for_its_duration_whatever_its_input_is(void **state) {
    HostFixture *fixture = *state;
    const char **servers[] = {
        SERVER_AFTER("exec <&-", "--scene=classic", "--port=0", "--duration=0.25"),
        SERVER_AFTER("exec </dev/null", "--scene=classic", "--port=0", "--duration=0.25"),
        SERVER_AFTER("exec </dev/zero", "--scene=classic", "--port=0", "--duration=0.25"),
        SERVER_AFTER("exec <.", "--scene=classic", "--port=0", "--duration=0.25"),
    };
    for (size_t i = 0; i < COUNT_OF(servers); i++) {
        process_start(&fixture->server, servers[i], NULL);
        assert_int_equal(process_finish(&fixture->server), 0);
        json_t *report = report_of(&fixture->server);
        assert_between(number_in(report, "ticks"), 1, 15);
        json_decref(report);
    }
}

static void a_log_that_nobody_reads_stops_neither_the_game_nor_its_end(void **state) {
    HostFixture *fixture = *state;
    assert_int_equal(mkfifo("log", 0600), 0);
    int full = open("log", O_RDWR | O_NONBLOCK | O_CLOEXEC);
    while (write(full, "x", 1) == 1) continue;
    process_start(&fixture->server,
                  SERVER_AFTER("exec 2>log", "--scene=classic", "--port=0", "--duration=0.25"),
                  NULL);
    assert_ends_saying(&fixture->server, 0, "\"hash\"");
    close(full);
}

static void a_killed_servers_recording_replays(void **state) {
    HostFixture *fixture = *state;
    fixture_host(fixture, SERVER("--scene=classic", "--port=0", "--record=game", "--metrics=0"),
                 NULL);
    process_start(&fixture->bots, BOTS(fixture->address, "--count=2", "--duration=600"), NULL);
    fixture_await_metric(fixture, "\ntopple_recording{state=\"on\"} ", 1);
    fixture_await_metric(fixture, "\ntopple_tick_seconds_count ", 150);
    kill(fixture->server.id, SIGKILL);
    assert_int_equal(process_finish(&fixture->server), 128 + SIGKILL);

    process_start(&fixture->other, REPLAY("game"), NULL);
    assert_int_equal(process_finish(&fixture->other), 0);
    json_t *report = report_of(&fixture->other);
    assert_at_least(number_in(report, "ticks"), 150 - TICKS_PER_SECOND);
    json_decref(report);
}

static void a_restart_records_into_the_same_folder_within_its_limit(void **state) {
    HostFixture *fixture = *state;
    const char *limits[] = {"--record-limit=1G", "--record-limit=1G", "--record-limit=1K"};
    const size_t counts[] = {1, 2, 1};
    for (size_t i = 0; i < 3; i++) {
        process_start(&fixture->server,
                      SERVER("--port=0", "--duration=0.1", "--record=a/b/", limits[i]), NULL);
        assert_ends_saying(&fixture->server, 0, "in a new file each hour");
        glob_t files;
        assert_int_equal(glob("a/b/*", 0, NULL, &files), 0);
        assert_int_equal(files.gl_pathc, counts[i]);
        globfree(&files);
    }
    process_start(&fixture->server, SERVER("--port=0", "--record=game", limits[0]), NULL);
    assert_ends_saying(&fixture->server, 2, "--record-limit: limits a folder");
}

static void a_full_disk_stops_the_recording_and_the_trace_but_not_the_game(void **state) {
    HostFixture *fixture = *state;
    fixture_host(
        fixture,
        SERVER_AFTER("ulimit -f 8", "--port=0", "--record=game", "--trace=trace", "--metrics=0"),
        NULL);
    process_wait_for(&fixture->server, "error: trace: cannot write the trace");
    process_wait_for(&fixture->server, "error: game: the recording has stopped");
    fixture_await_metric(fixture, "\ntopple_recording{state=\"failed\"} ", 1);
    fixture_join_and_leave(fixture, "visitor", NULL);
    kill(fixture->server.id, SIGTERM);
    assert_ends_saying(&fixture->server, 1, "\"players_joined\": 1");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_FIXTURE(a_password_keeps_others_out_and_the_admins_makes_an_admin),
        WITH_FIXTURE(the_metrics_follow_the_game),
        WITH_FIXTURE(it_runs_for_its_duration_whatever_its_input_is),
        WITH_FIXTURE(a_log_that_nobody_reads_stops_neither_the_game_nor_its_end),
        WITH_FIXTURE(a_killed_servers_recording_replays),
        WITH_FIXTURE(a_restart_records_into_the_same_folder_within_its_limit),
        WITH_FIXTURE(a_full_disk_stops_the_recording_and_the_trace_but_not_the_game),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
