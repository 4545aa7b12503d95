// Playing over a real link, and the flags.
#include <signal.h>
#include <stdio.h>
#include <string.h>

#include "common/base/memory.h"
#include "tests/e2e/host/fixture.h"

static int host_classic(void **state) {
    int status = fixture_set_up(state);
    fixture_host(*state, SERVER("--scene=classic", "--port=0", "--max-players=8"), NULL);
    write_file("trace", "");
    return status;
}

static void both_reports_count_the_same_shots_over_a_bad_link(void **state) {
    HostFixture *fixture = *state;
    process_start(
        &fixture->bots,
        BOTS(fixture->address, "--count=8", "--duration=4", "--lag=80", "--jitter=20", "--loss=10"),
        NULL);
    assert_int_equal(process_finish(&fixture->bots), 0);
    process_wait_for(&fixture->server, "; 0 playing");
    kill(fixture->server.id, SIGINT);
    assert_int_equal(process_finish(&fixture->server), 0);

    json_t *bots = report_of(&fixture->bots), *server = report_of(&fixture->server);
    assert_near(number_in(bots, "connected"), 8, 0);
    assert_near(number_in(server, "players_joined"), 8, 0);
    assert_at_least(number_in(bots, "shots_sent"), 1);
    assert_near(number_in(bots, "shots_accepted"), number_in(bots, "shots_sent"), 0);
    assert_near(number_in(server, "shots_fired"), number_in(bots, "shots_sent"), 0);
    assert_at_least(number_in(json_object_get(server, "tick_ms"), "max"),
                    number_in(json_object_get(server, "replication_ms"), "max"));
    json_decref(bots);
    json_decref(server);
}

/// Returns NULL until the file has a whole line with both of the scene's cubes.
static json_t *first_full_view(const char *path) {
    FILE *file = fopen(path, "re");
    assert_non_null(file);
    json_t *view;
    while ((view = json_loadf(file, JSON_DISABLE_EOF_CHECK, NULL))
           && json_array_size(json_object_get(view, "bodies")) < 2)
        json_decref(view);
    fclose(file);
    return view;
}

static void a_bots_trace_has_what_it_sees_at_multiples_of_the_interval(void **state) {
    HostFixture *fixture = *state;
    process_start(&fixture->bots,
                  BOTS(fixture->address, "--count=1", "--duration=600", "--fire-rate=0",
                       "--camera=0,2,0,0,0,0,1", "--every=7", "--trace", "trace"),
                  NULL);
    json_t *view = NULL;
    for (Nanoseconds limit = patience_begin(); !view && patience_lasts(limit);)
        view = first_full_view("trace");
    assert_non_null(view);
    assert_near(fmod(number_in(view, "tick"), 7), 0, 0);
    assert_near(number_in(view, "time"), clock_unix_seconds(), 600);
    const json_t *cube = json_array_get(json_object_get(view, "bodies"), 1);
    assert_near(number_in(cube, "id"), 1, 0);
    assert_near(json_number_value(json_array_get(json_object_get(cube, "position"), 2)), -110, 1);
    json_decref(view);

    kill(fixture->bots.id, SIGTERM);
    assert_ends_saying(&fixture->bots, 0, "\"shots_sent\": 0");
}

static void one_too_many_and_then_everyone_is_told_why_they_must_go(void **state) {
    HostFixture *fixture = *state;
    process_start(&fixture->bots, BOTS(fixture->address, "--count=8", "--duration=600"), NULL);
    process_wait_for(&fixture->server, "8 playing");
    process_start(&fixture->other, BOTS(fixture->address, "--count=1", "--duration=600"), NULL);
    assert_ends_saying(&fixture->other, 1, "the server is full");
    kill(fixture->server.id, SIGTERM);
    assert_ends_saying(&fixture->bots, 1, "the server has shut down");
    assert_int_equal(process_finish(&fixture->server), 0);
}

static void a_port_in_use_and_a_server_that_does_not_answer_get_plain_messages(void **state) {
    HostFixture *fixture = *state;
    process_start(&fixture->other, SERVER("--scene=classic", "--port", fixture->port), NULL);
    assert_ends_saying(&fixture->other, 1, "the port is in use");

    kill(fixture->server.id, SIGSTOP);
    process_start(&fixture->bots, BOTS(fixture->address, "--count=1", "--duration=1"), NULL);
    assert_ends_saying(&fixture->bots, 1, "did not answer within 5 s");
    kill(fixture->server.id, SIGCONT);
}

static void a_bad_flag_gets_one_line_and_status_two(void **state) {
    HostFixture *fixture = *state;
    write_file("secret", "sesame\n");
    const struct {
        const char **arguments;
        const char *words;
    } cases[] = {
        {SERVER("--port=65536"), "--port"},
        {SERVER("--port=0", "--bandwidth=1"), "--bandwidth"},
        {SERVER("--port=0", "--max-players=0"), "--max-players"},
        {SERVER("--bind=127.0.0.1:5"), "give the port with --port"},
        {SERVER("--port=0", "--trace=/dev/null/trace"), "cannot write the trace"},
        {SERVER("--port=0", "--trace=r.csv"), "only topple-server sim writes CSV"},
        {BOTS(fixture->address, "--count=1", "--duration=1", "--trace=r.CSV"), "end the name in"},
        {SERVER("--port=0", "--log-level=loud"), "use debug, info, warning or error"},
        {SERVER("--port=0", "--metrics=http"), "--metrics"},
        {SERVER("--port=0", "--password-file=absent"), "absent"},
        {SERVER("--port=0", "--password-file=secret", "--admin-password-file=secret"), "the same"},
        {SERVER("--port=0", "--password-file=secret", "--trace=secret"), "overwrite a password"},
        {SERVER("--port=0", "--ban-file=secret"), "line 1"},
        {SERVER("--port=0", "--ban-file=absent/bans"), "cannot save the bans"},
        {SERVER("--port=0", "--record=secret"), "already exists"},
        {SERVER("--port=0", "--record=both", "--trace=./both"), "a file of their own"},
        {BOTS("127.0.0.1:0", "--count=1", "--duration=1"), "port"},
        {BOTS(fixture->address, "--count=1", "--duration=1", "--loss=101"), "--loss"},
        {BOTS(fixture->address, "--count=1", "--duration=1", "--camera=1,2,3"), "seven numbers"},
        {BOTS(fixture->address, "--count=1", "--duration=1", "--camera=nan,0,0,0,0,0,1"),
         "seven numbers"},
        {BOTS(fixture->address, "--count=1", "--duration=1", "--camera=0,0,0,0,0,0,0"),
         "no rotation"},
        {BOTS(fixture->address, "--count=1", "--duration=1", "--camera=0,9e9,0,0,0,0,1"), "2000 m"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        process_start(&fixture->other, cases[i].arguments, NULL);
        assert_ends_saying(&fixture->other, 2, cases[i].words);
        assert_string_equal(strchr(process_output(&fixture->other), '\n'), "\n");
        process_dispose(&fixture->other);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(both_reports_count_the_same_shots_over_a_bad_link,
                                        host_classic, fixture_tear_down),
        cmocka_unit_test_setup_teardown(a_bots_trace_has_what_it_sees_at_multiples_of_the_interval,
                                        host_classic, fixture_tear_down),
        cmocka_unit_test_setup_teardown(one_too_many_and_then_everyone_is_told_why_they_must_go,
                                        host_classic, fixture_tear_down),
        cmocka_unit_test_setup_teardown(
            a_port_in_use_and_a_server_that_does_not_answer_get_plain_messages, host_classic,
            fixture_tear_down),
        cmocka_unit_test_setup_teardown(a_bad_flag_gets_one_line_and_status_two, host_classic,
                                        fixture_tear_down),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
