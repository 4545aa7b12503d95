// How `topple` starts, hosts, fails and ends.

#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/base/memory.h"
#include "common/protocol/limits.h"
#include "tests/e2e/client/fixture.h"
#include "tests/support/folder.h"
#include "tests/support/test.h"

static void assert_fails_with(Process *client, int status, const char *words) {
    int actual = process_finish(client);
    const char *output = process_output(client), *end = strchr(output, '\n');
    bool is_one_line = strncmp(output, "topple: ", 8) == 0 && end && end[1] == '\0';
    if (actual != status || !is_one_line || !strstr(output, words))
        fail_msg("wanted status %d and one line with \"%s\", but got %d and:\n%s", status, words,
                 actual, output);
}

static int occupy_port_once_free(int port) {
    int socket_fd;
    for (Nanoseconds limit = patience_begin(); (socket_fd = occupy_port(&port)) < 0;)
        if (!patience_lasts(limit)) fail_msg("port %d stays in use", port);
    return socket_fd;
}

// ---- Bad input ----

static void a_bad_flag_or_scene_gets_one_line_and_status_2(void **state) {
    const struct {
        const char *arguments[6], *words;
    } cases[] = {
        {{TOPPLE_PATH, "127.0.0.1", "--frobnicate"}, "--frobnicate"},
        {{TOPPLE_PATH, "127.0.0.1", "--quality", "ultra"}, "\"ultra\" is not a quality; use high"},
        {{TOPPLE_PATH, "127.0.0.1", "--quality=\x1b[2J"}, "\"?[2J\""},
        {{TOPPLE_PATH, "127.0.0.1", "--loss", "101"}, "--loss"},
        {{TOPPLE_PATH, "127.0.0.1", "--lag", "soon"}, "--lag"},
        {{TOPPLE_PATH, "127.0.0.1", "--jitter", "-1"}, "--jitter"},
        {{TOPPLE_PATH, "127.0.0.1", "--password-file", "/dev/null"}, "password is empty"},
        {{TOPPLE_PATH, "127.0.0.1:70000"}, "70000"},
        {{TOPPLE_PATH, "127.0.0.1", "--scene", "castle"}, "--scene is for hosting"},
        {{TOPPLE_PATH, "127.0.0.1", "--port", "9000"}, "--port is for hosting"},
        {{TOPPLE_PATH, "127.0.0.1", "--mode", "par"}, "--mode is for hosting"},
        {{TOPPLE_PATH, "127.0.0.1", "--public"}, "--public is for hosting"},
        {{TOPPLE_PATH, "127.0.0.1", "--resume"}, "--resume is for hosting"},
        {{TOPPLE_PATH, "--resume", "--mode=par"}, "leave out either it or --mode"},
        {{TOPPLE_PATH, "--public", "--bind=localhost"}, "keeps the game to this machine"},
        {{TOPPLE_PATH, "--bind=127.0.0.1:9"}, "give the port with --port"},
        {{TOPPLE_PATH, "--menu", "--lab"}, "--menu starts no game; leave out either it or --lab"},
        {{TOPPLE_PATH, "127.0.0.1", "--menu"}, "--menu starts no game"},
        {{TOPPLE_PATH, "--bind", "127.0.0.1", "--mode", "golf"}, "golf"},
        {{TOPPLE_PATH, "--bind", "127.0.0.1", "--bots", "-1"}, "0 to 16"},
        {{TOPPLE_PATH, "--bind", "127.0.0.1", "--port", "65536"}, "--port"},
        {{TOPPLE_PATH, "--bind", "127.0.0.1", "--scene", "no-such-scene"}, "no-such-scene"},
        {{TOPPLE_PATH, "--bind", "127.0.0.1", "--scene", "$(exit 7); *"}, "$(exit 7); *"},
        {{TOPPLE_PATH, "--bind", "127.0.0.1", "--scene=--help"}, "--help"},
        {{TOPPLE_PATH, "--bind", "127.0.0.1", "--scene", "listening on 127.0.0.1:9"}, "listening"},
        {{TOPPLE_PATH, "--bind", "127.0.0.1", "--scene", __FILE__}, "lifetime_test.c"},
    };
    Seat *seat = &((Fixture *)*state)->seats[0];
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        seat_run_without_display(seat, cases[i].arguments);
        assert_fails_with(&seat->client, 2, cases[i].words);
    }
    seat_launch(seat, "--bind", "127.0.0.1", "--scene", "no-such-scene");
    assert_fails_with(&seat->client, 2, "no-such-scene");
}

static void no_display_and_no_opengl_each_get_a_plain_message(void **state) {
    Seat *seat = &((Fixture *)*state)->seats[0];
    seat_run_without_display(seat, (const char *[]){TOPPLE_PATH, HOSTING, "--port=0", NULL});
    assert_fails_with(&seat->client, 1, "there is no display");

    desktop_start_without_opengl(&seat->desktop);
    seat_launch(seat, HOSTING, "--port=0");
    assert_fails_with(&seat->client, 1, "no OpenGL 3.3");
}

// ---- Hosting ----

static void a_friend_joins_the_hosted_world_which_ends_with_its_host(void **state) {
    Fixture *fixture = *state;
    seat_launch(&fixture->seats[0], HOSTING, "--port=0");
    int port = fixture_read_invitation(fixture);
    seat_launch(&fixture->seats[1], fixture->address, "--lag=100", "--jitter=10", "--loss=2");
    seat_wait_for_game(&fixture->seats[0], 2);
    seat_wait_for_game(&fixture->seats[1], 2);

    seat_leave(&fixture->seats[0]);
    close(occupy_port_once_free(port));
    process_wait_for(&fixture->seats[1].client, "the server has shut down");
    seat_wait_for_title(&fixture->seats[1], "rejoining");
}

static void the_hosted_server_ends_even_if_the_client_is_killed(void **state) {
    Fixture *fixture = *state;
    seat_launch(&fixture->seats[0], HOSTING, "--port=0");
    int port = fixture_read_invitation(fixture);
    assert_int_equal(occupy_port(&port), -1);
    kill(fixture->seats[0].client.id, SIGKILL);
    close(occupy_port_once_free(port));
}

static void a_taken_port_is_avoided_unless_it_was_asked_for(void **state) {
    Fixture *fixture = *state;
    Seat *seat = &fixture->seats[0];
    int taken = occupy_port(&(int){DEFAULT_PORT});  // if this fails, it is taken all the same
    seat_launch(seat, HOSTING);
    assert_int_not_equal(fixture_read_invitation(fixture), DEFAULT_PORT);
    assert_non_null(strstr(seat->client.text, "Port 7447 is taken"));
    seat_wait_for_game(seat, 1);
    seat_leave(seat);

    seat_launch(seat, HOSTING, "--port", "7447");
    assert_fails_with(&seat->client, 1, "7447");
    close(taken);
}

/// A copy of the client in a folder of its own, where a script that opens no socket can stand in
/// for the server.
typedef struct {
    char folder[sizeof TOPPLE_PATH + 8], client[sizeof TOPPLE_PATH + 24],
        server[sizeof TOPPLE_PATH + 24];
} Copy;

static Copy copy_client(void) {
    Copy copy = {.folder = TOPPLE_PATH "-XXXXXX"};
    assert_non_null(mkdtemp(copy.folder));
    snprintf(copy.client, sizeof copy.client, "%s/topple", copy.folder);
    snprintf(copy.server, sizeof copy.server, "%s/topple-server", copy.folder);
    assert_int_equal(link(TOPPLE_PATH, copy.client), 0);
    return copy;
}

static void write_server(const Copy *copy, const char *script) {
    write_file(copy->server, script);
    assert_int_equal(chmod(copy->server, S_IRWXU), 0);
}

static void remove_copy(const Copy *copy) {
    assert_int_equal(unlink(copy->server) || unlink(copy->client) || rmdir(copy->folder), 0);
}

#define TELL_ARGUMENTS "echo \"topple-server: got $*\" >&2; exit 2\n"

static void the_server_beside_the_client_is_private_and_nameless_unless_asked(void **state) {
    Seat *seat = &((Fixture *)*state)->seats[0];
    Copy copy = copy_client();
    seat_run_without_display(seat, (const char *[]){copy.client, HOSTING, NULL});
    assert_fails_with(&seat->client, 1, "topple-server: No such file");

    write_server(&copy, "#!/bin/sh\n" TELL_ARGUMENTS);
    const struct {
        const char *flag, *words;
    } cases[] = {
        {NULL, "topple: got --bind=127.0.0.1 --port=7447 --state="},
        {"--name=Ada", "topple: got --bind=127.0.0.1 --port=7447 --name=Ada --state="},
        {"--public", "topple: got --bind=0.0.0.0 --port=7447 --state="},
        {"--bind=192.0.2.7", "topple: got --bind=192.0.2.7 --port=7447 --state="},
        {"--resume", "/topple/solo --resume --embedded\n"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        seat_run_without_display(seat, (const char *[]){copy.client, cases[i].flag, NULL});
        assert_fails_with(&seat->client, 2, cases[i].words);
    }
    remove_copy(&copy);
}

static void a_recording_is_private_but_a_game_hosted_after_it_can_let_others_in(void **state) {
    Fixture *fixture = *state;
    Seat *seat = &fixture->seats[0];
    Copy copy = copy_client();
    char script[400];
    snprintf(script, sizeof script,
             "#!/bin/sh\n"
             "case \"$*\" in\n"
             "scenes) echo 'castle  A keep'; exit ;;\n"
             "'--bind=127.0.0.1 --port=0 --watch=game.topple')\n"
             "  echo '2031-05-04T18:02:11Z info: listening on %s with 1 bodies, for anyone' >&2\n"
             "  exec sleep 600 ;;\n"
             "esac\n" TELL_ARGUMENTS,
             fixture->address);
    write_server(&copy, script);
    seat_run(seat, (const char *[]){copy.client, "watch", "game.topple", "--max-fps=20", NULL});
    seat_wait_for_title(seat, "joining|No connection");
    seat_press_until_title(seat, "Escape", "not connected . Menu$");

    seat_do(seat, "key", "Return", "Tab", "Tab", "Tab", "space", "Tab", "Return");
    seat_leave_from_error(seat, "Cannot host", "topple: got --bind=0.0.0.0 --port=7447 ");
    remove_copy(&copy);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        fixture_test(a_bad_flag_or_scene_gets_one_line_and_status_2),
        fixture_test(no_display_and_no_opengl_each_get_a_plain_message),
        fixture_test(a_friend_joins_the_hosted_world_which_ends_with_its_host),
        fixture_test(the_hosted_server_ends_even_if_the_client_is_killed),
        fixture_test(a_taken_port_is_avoided_unless_it_was_asked_for),
        fixture_test(the_server_beside_the_client_is_private_and_nameless_unless_asked),
        fixture_test(a_recording_is_private_but_a_game_hosted_after_it_can_let_others_in),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
