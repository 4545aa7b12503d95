// What the player is told when a game cannot be joined or ends, and how they get back into it.

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "common/net/transport/transport.h"
#include "tests/e2e/client/stage.h"
#include "tests/support/test.h"

static void a_server_that_does_not_answer_is_named(void **state) {
    Stage *stage = *state;
    Seat *seat = &stage->seats[0];
    seat_launch(seat, stage->address);
    seat_leave_from_error(seat, "No connection", "did not answer");
    assert_non_null(strstr(seat->client.text, stage->address));
}

static void a_server_of_another_version_is_told_apart(void **state) {
    Stage *stage = *state;
    Seat *seat = &stage->seats[0];
    Address address = {"127.0.0.1", 0};
    Error error;
    Transport *newer = transport_listen(&address, 1, &error);
    assert_non_null(newer);
    snprintf(stage->address, sizeof stage->address, "127.0.0.1:%d", address.port);
    seat_launch(seat, stage->address);
    for (Nanoseconds limit = patience_begin();
         !strstr(process_output(&seat->client), "topple: ");) {
        assert_true(patience_lasts(limit));
        for (TransportEvent event; transport_poll(newer, &event);)
            if (event.kind == TRANSPORT_CONNECTED)
                transport_send(newer, &(Datagram){.disconnect_reason = DISCONNECT_CLIENT_TOO_OLD});
        transport_flush(newer);
    }
    transport_close(newer, DISCONNECT_SERVER_STOPPED);
    seat_leave_from_error(seat, "Another version", "newer version");
}

static void a_full_server_says_so(void **state) {
    Stage *stage = *state;
    stage_host(stage, "--max-players=1");
    seat_launch(&stage->seats[0], stage->address);
    process_wait_for(&stage->server, "joined: ");
    seat_launch(&stage->seats[1], stage->address);
    seat_leave_from_error(&stage->seats[1], "No room", "the server is full");
}

static void a_password_is_asked_for_and_a_kicked_player_stays_out(void **state) {
    Stage *stage = *state;
    Seat *host = &stage->seats[0], *guest = &stage->seats[1];
    setenv("TOPPLE_PASSWORD", "sesame", 1);
    seat_launch(host, HOSTING, "--port=0");
    unsetenv("TOPPLE_PASSWORD");
    stage_read_invitation(stage);
    seat_launch(guest, stage->address, "--name=Bob");
    process_wait_for(&guest->client, "the server needs a password");
    seat_wait_for_title(guest, "Password needed");
    seat_enter(guest, "barley");
    process_wait_for(&guest->client, "that password is wrong");
    seat_wait_for_title(guest, "Password needed");
    seat_enter(guest, "sesame");
    seat_wait_for_game(guest, 2);

    seat_wait_for_game(host, 2);
    seat_say(host, "/kick Bob");
    seat_leave_from_error(guest, "Kicked", "you were kicked");
    assert_null(strstr(guest->client.text, "rejoin"));
    seat_leave(host);
    assert_null(strstr(host->client.text, "sesame"));
}

static void an_open_server_is_joined_with_a_password_only_by_giving_it_up(void **state) {
    Stage *stage = *state;
    Seat *seat = &stage->seats[0];
    stage_host(stage, "--max-players=1");
    setenv("TOPPLE_PASSWORD", "sesame", 1);
    seat_launch(seat, stage->address);
    seat_wait_for_title(seat, "not connected . Password not known");
    assert_null(strstr(process_output(&stage->server), "joined"));
    seat_do(seat, "key", "Left", "Return");
    seat_wait_for_game(seat, 1);
    seat_leave(seat);
}

static void restart_server(Stage *stage, int signal_number) {
    char port[32];
    snprintf(port, sizeof port, "--port=%s", strchr(stage->address, ':') + 1);
    kill(stage->server.id, signal_number);
    process_finish(&stage->server);
    stage_host(stage, port);
}

static void wait_for_rejoin(Stage *stage, Seat *seat) {
    process_wait_for(&stage->server, "\"Zoë\"; 1 playing");
    process_wait_for(&seat->client, "rejoined");
    seat_wait_for_game(seat, 1);
}

static void after_a_restart_the_player_is_back_with_their_name_and_camera(void **state) {
    Stage *stage = *state;
    Seat *seat = &stage->seats[0];
    stage_host(stage, "--max-players=1");
    seat_launch(seat, stage->address, "--name=Zoë");
    seat_wait_for_game(seat, 1);
    seat_turn(seat, "100", "0");
    seat_wait_for_plate_at(seat, 640 - LENS * tan(0.2), 360);

    restart_server(stage, SIGTERM);
    process_wait_for(&seat->client, "the server has shut down");
    wait_for_rejoin(stage, seat);
    seat_wait_for_plate_at(seat, 640 - LENS * tan(0.2), 360);
    seat_turn(seat, "-101", "0");
    seat_do(seat, "click", "1");
    seat_wait_for_plate_to_recede(seat);
    seat_leave(seat);
}

// Each takes the whole time-out to show, so they share one wait.
static void silence_from_the_server_ends_a_connection_and_a_frozen_screen_does_not(void **state) {
    Stage *stage = *state;
    Seat *frozen = &stage->seats[0], *bereft = &stage->seats[1];
    stage_host(stage, "--max-players=1");
    seat_launch(frozen, HOSTING, "--port=0");
    seat_launch(bereft, stage->address, "--name=Zoë");
    seat_wait_for_game(frozen, 1);
    kill(frozen->desktop.server.id, SIGSTOP);
    seat_wait_for_game(bereft, 1);

    restart_server(stage, SIGKILL);
    process_wait_for(&bereft->client, "the connection to the server was lost");
    wait_for_rejoin(stage, bereft);
    seat_leave(bereft);

    kill(frozen->desktop.server.id, SIGCONT);
    seat_do(frozen, "click", "1");
    seat_wait_for_plate_to_recede(frozen);
    assert_null(strstr(process_output(&frozen->client), "left ("));
    seat_leave(frozen);
}

static void broken_settings_are_reported_and_kept(void **state) {
    Stage *stage = *state;
    Seat *seat = &stage->seats[0];
    const char *broken = "{\"format\": 1, \"volume\": ";
    seat_write_settings(seat, broken);
    seat_launch(seat, HOSTING, "--port=0");
    process_wait_for(&seat->client, "settings.json");
    seat_wait_for_title(seat, "1 body . Your settings could not be read");
    seat_do(seat, "key", "Escape");
    seat_wait_for_game(seat, 1);
    seat_do(seat, "key", "F11");
    seat_wait_for_title(seat, "Your settings were not saved");
    seat_leave(seat);
    assert_string_equal(seat_read_settings(seat), broken);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        stage_test(a_server_that_does_not_answer_is_named),
        stage_test(a_server_of_another_version_is_told_apart),
        stage_test(a_full_server_says_so),
        stage_test(a_password_is_asked_for_and_a_kicked_player_stays_out),
        stage_test(an_open_server_is_joined_with_a_password_only_by_giving_it_up),
        stage_test(after_a_restart_the_player_is_back_with_their_name_and_camera),
        stage_test(silence_from_the_server_ends_a_connection_and_a_frozen_screen_does_not),
        stage_test(broken_settings_are_reported_and_kept),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
