// How `topple` starts, hosts, fails and ends.

#include <arpa/inet.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/base/memory.h"
#include "common/protocol/limits.h"
#include "tests/e2e/client/stage.h"
#include "tests/support/test.h"

#define HOSTING "--scene", TARGET_SCENE, "--bind", "127.0.0.1"

static void assert_fails_with(Process *client, int status, const char *words) {
    int actual = process_finish(client);
    const char *output = process_output(client), *end = strchr(output, '\n');
    bool is_one_line = strncmp(output, "topple: ", 8) == 0 && end && end[1] == '\0';
    if (actual != status || !is_one_line || !strstr(output, words))
        fail_msg("wanted status %d and one line with \"%s\", but got %d and:\n%s", status, words,
                 actual, output);
}

static void start_without_display(Process *client, const char *const *arguments) {
    process_start(client, arguments, (const char *[]){"DISPLAY", "WAYLAND_DISPLAY", NULL});
}

/// A UDP socket on loopback that never answers, or -1 if the port is in use. Port 0 is any.
static int occupy_port(int *port) {
    struct sockaddr_in address = {.sin_family = AF_INET,
                                  .sin_port = htons((uint16_t)*port),
                                  .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    socklen_t size = sizeof address;
    int socket_fd = socket(AF_INET, SOCK_DGRAM | SOCK_CLOEXEC, 0);
    if (bind(socket_fd, (struct sockaddr *)&address, size) != 0) {
        close(socket_fd);
        return -1;
    }
    getsockname(socket_fd, (struct sockaddr *)&address, &size);
    *port = ntohs(address.sin_port);
    return socket_fd;
}

static int occupy_port_once_free(int port) {
    int socket_fd;
    for (Nanoseconds limit = patience_begin(); (socket_fd = occupy_port(&port)) < 0;)
        if (!patience_lasts(limit)) fail_msg("port %d stays in use", port);
    return socket_fd;
}

// Takes the address from the line that the host is told to give a friend, and returns its port.
static int read_invitation(Stage *stage) {
    const char *address = process_wait_for(&stage->seats[0].client, "scripts/play ");
    snprintf(stage->address, sizeof stage->address, "%.*s", (int)strcspn(address, "\n"), address);
    const char *colon = strchr(stage->address, ':');
    return colon ? (int)strtol(colon + 1, NULL, 10) : DEFAULT_PORT;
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
        {{TOPPLE_PATH, "--bind", "127.0.0.1", "--port", "65536"}, "--port"},
        {{TOPPLE_PATH, "--bind", "127.0.0.1", "--scene", "no-such-scene"}, "no-such-scene"},
        {{TOPPLE_PATH, "--bind", "127.0.0.1", "--scene", "$(exit 7); *"}, "$(exit 7); *"},
        {{TOPPLE_PATH, "--bind", "127.0.0.1", "--scene=--help"}, "--help"},
        {{TOPPLE_PATH, "--bind", "127.0.0.1", "--scene", "listening on 127.0.0.1:9"}, "listening"},
        {{TOPPLE_PATH, "--bind", "127.0.0.1", "--scene", __FILE__}, "lifetime_test.c"},
    };
    Process *client = &((Stage *)*state)->seats[0].client;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        start_without_display(client, cases[i].arguments);
        assert_fails_with(client, 2, cases[i].words);
    }
}

static void no_display_and_no_opengl_each_get_a_plain_message(void **state) {
    Seat *seat = &((Stage *)*state)->seats[0];
    start_without_display(&seat->client, (const char *[]){TOPPLE_PATH, HOSTING, "--port=0", NULL});
    assert_fails_with(&seat->client, 1, "there is no display");

    desktop_start_without_opengl(&seat->desktop);
    seat_launch(seat, HOSTING, "--port=0");
    assert_fails_with(&seat->client, 1, "no OpenGL 3.3");
}

// ---- Joining ----

static void a_server_that_does_not_answer_is_named(void **state) {
    Stage *stage = *state;
    int port = 0, silent = occupy_port(&port);
    snprintf(stage->address, sizeof stage->address, "127.0.0.1:%d", port);
    seat_launch(&stage->seats[0], stage->address);
    assert_fails_with(&stage->seats[0].client, 1, stage->address);
    assert_non_null(strstr(stage->seats[0].client.text, "answer"));
    close(silent);
}

static void a_refusal_and_a_server_that_stops_each_give_their_reason(void **state) {
    Stage *stage = *state;
    stage_host(stage, "1");
    seat_launch(&stage->seats[0], stage->address);
    seat_wait_for_game(&stage->seats[0], 1);
    seat_launch(&stage->seats[1], stage->address);
    assert_fails_with(&stage->seats[1].client, 1, "full");

    kill(stage->server.id, SIGTERM);
    assert_fails_with(&stage->seats[0].client, 1, "shut down");
}

static void a_server_that_vanishes_is_reported_as_a_lost_connection(void **state) {
    Stage *stage = *state;
    stage_host(stage, "1");
    seat_launch(&stage->seats[0], stage->address);
    seat_wait_for_game(&stage->seats[0], 1);
    kill(stage->server.id, SIGKILL);
    assert_fails_with(&stage->seats[0].client, 1, "lost");
}

// ---- Hosting ----

static void a_friend_joins_the_hosted_world_which_ends_with_its_host(void **state) {
    Stage *stage = *state;
    seat_launch(&stage->seats[0], HOSTING, "--port=0");
    int port = read_invitation(stage);
    seat_launch(&stage->seats[1], stage->address, "--lag=100", "--jitter=10", "--loss=2");
    seat_wait_for_game(&stage->seats[0], 2);
    seat_wait_for_game(&stage->seats[1], 2);

    seat_leave(&stage->seats[0]);
    close(occupy_port_once_free(port));
    assert_fails_with(&stage->seats[1].client, 1, stage->address);
}

static void a_hosts_password_reaches_its_server_and_keeps_strangers_out(void **state) {
    Stage *stage = *state;
    char path[] = "/tmp/topple-password-XXXXXX";
    int file = mkstemp(path);
    assert_int_equal(write(file, "sesame\n", 7), 7);
    close(file);
    seat_launch(&stage->seats[0], HOSTING, "--port=0", "--password-file", path);
    read_invitation(stage);
    seat_launch(&stage->seats[1], stage->address);
    assert_fails_with(&stage->seats[1].client, 1, "password is missing or wrong");
    seat_launch(&stage->seats[1], stage->address, "--password-file", path, "--name", "Zoë");
    seat_wait_for_game(&stage->seats[1], 2);
    unlink(path);
    process_wait_for(&stage->seats[0].client, "Zoë");
    assert_null(strstr(stage->seats[0].client.text, "sesame"));
}

static void the_hosted_server_ends_even_if_the_client_is_killed(void **state) {
    Stage *stage = *state;
    seat_launch(&stage->seats[0], HOSTING, "--port=0");
    int port = read_invitation(stage);
    assert_int_equal(occupy_port(&port), -1);
    kill(stage->seats[0].client.id, SIGKILL);
    close(occupy_port_once_free(port));
}

static void a_taken_port_is_avoided_unless_it_was_asked_for(void **state) {
    Stage *stage = *state;
    Seat *seat = &stage->seats[0];
    int taken = occupy_port(&(int){DEFAULT_PORT});  // if this fails, it is taken all the same
    seat_launch(seat, HOSTING);
    assert_int_not_equal(read_invitation(stage), DEFAULT_PORT);
    assert_non_null(strstr(seat->client.text, "Port 7447 is taken"));
    seat_wait_for_game(seat, 1);
    seat_leave(seat);

    seat_launch(seat, HOSTING, "--port", "7447");
    assert_fails_with(&seat->client, 1, "7447");
    close(taken);
}

// A copy of the client, first alone and then beside a stand-in that opens no socket.
static void the_server_beside_the_client_is_asked_for_every_interface(void **state) {
    Process *process = &((Stage *)*state)->seats[0].client;
    char folder[] = TOPPLE_PATH "-XXXXXX", client[sizeof folder + 16], server[sizeof client];
    assert_non_null(mkdtemp(folder));
    snprintf(client, sizeof client, "%s/topple", folder);
    snprintf(server, sizeof server, "%s/topple-server", folder);
    assert_int_equal(link(TOPPLE_PATH, client), 0);

    start_without_display(process, (const char *[]){client, HOSTING, NULL});
    assert_fails_with(process, 1, "topple-server: No such file");

    FILE *script = fopen(server, "we");
    assert_non_null(script);
    fputs("#!/bin/sh\necho \"topple-server: got $*\" >&2\nexit 2\n", script);
    fclose(script);
    chmod(server, S_IRWXU);
    start_without_display(process, (const char *[]){client, NULL});
    assert_fails_with(process, 2, "topple: got --bind=0.0.0.0 --port=7447\n");
    assert_int_equal(unlink(server) | unlink(client) | rmdir(folder), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        stage_test(a_bad_flag_or_scene_gets_one_line_and_status_2),
        stage_test(no_display_and_no_opengl_each_get_a_plain_message),
        stage_test(a_server_that_does_not_answer_is_named),
        stage_test(a_refusal_and_a_server_that_stops_each_give_their_reason),
        stage_test(a_server_that_vanishes_is_reported_as_a_lost_connection),
        stage_test(a_friend_joins_the_hosted_world_which_ends_with_its_host),
        stage_test(a_hosts_password_reaches_its_server_and_keeps_strangers_out),
        stage_test(the_hosted_server_ends_even_if_the_client_is_killed),
        stage_test(a_taken_port_is_avoided_unless_it_was_asked_for),
        stage_test(the_server_beside_the_client_is_asked_for_every_interface),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
