// What the player is told when a game cannot be joined or ends, and how they get back into it.

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "common/net/transport/transport.h"
#include "tests/e2e/client/fixture.h"
#include "tests/support/test.h"

static void a_server_that_does_not_answer_is_named(void **state) {
    Fixture *fixture = *state;
    Seat *seat = &fixture->seats[0];
    seat_launch(seat, fixture->address);
    seat_leave_from_error(seat, "No connection", "did not answer");
    assert_non_null(strstr(seat->client.text, fixture->address));
}

static void a_server_of_another_version_is_told_apart(void **state) {
    Fixture *fixture = *state;
    Seat *seat = &fixture->seats[0];
    Address address = {"127.0.0.1", 0};
    Error error;
    Transport *newer = transport_listen(&address, 1, &error);
    assert_non_null(newer);
    snprintf(fixture->address, sizeof fixture->address, "127.0.0.1:%d", address.port);
    seat_launch(seat, fixture->address);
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
    Fixture *fixture = *state;
    fixture_host(fixture, "--max-players=1");
    seat_launch(&fixture->seats[0], fixture->address);
    process_wait_for(&fixture->server, "joined: ");
    seat_launch(&fixture->seats[1], fixture->address);
    seat_leave_from_error(&fixture->seats[1], "No room", "the server is full");
}

static void a_password_is_asked_for_and_a_kicked_player_stays_out(void **state) {
    Fixture *fixture = *state;
    Seat *host = &fixture->seats[0], *guest = &fixture->seats[1];
    setenv("TOPPLE_PASSWORD", "sesame", 1);
    seat_launch(host, HOSTING, "--port=0");
    unsetenv("TOPPLE_PASSWORD");
    fixture_read_invitation(fixture);
    seat_launch(guest, fixture->address, "--name=Bob");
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
    Fixture *fixture = *state;
    Seat *seat = &fixture->seats[0];
    fixture_host(fixture, "--max-players=1");
    setenv("TOPPLE_PASSWORD", "sesame", 1);
    seat_launch(seat, fixture->address);
    seat_wait_for_title(seat, "not connected . Password not known");
    assert_null(strstr(process_output(&fixture->server), "joined"));
    seat_do(seat, "key", "Left", "Return");
    seat_wait_for_game(seat, 1);
    seat_leave(seat);
}

static void restart_server(Fixture *fixture, int signal_number) {
    char port[32];
    snprintf(port, sizeof port, "--port=%s", strchr(fixture->address, ':') + 1);
    kill(fixture->server.id, signal_number);
    process_finish(&fixture->server);
    fixture_host(fixture, port);
}

static void wait_for_rejoin(Fixture *fixture, Seat *seat) {
    process_wait_for(&fixture->server, "\"Zoë\"; 1 playing");
    process_wait_for(&seat->client, "rejoined");
    seat_wait_for_game(seat, 1);
}

static void after_a_restart_the_player_is_back_with_their_name_and_camera(void **state) {
    Fixture *fixture = *state;
    Seat *seat = &fixture->seats[0];
    fixture_host(fixture, "--max-players=1");
    seat_launch(seat, fixture->address, "--name=Zoë");
    seat_wait_for_game(seat, 1);
    seat_turn(seat, "100", "0");
    seat_wait_for_plate_at(seat, 640 - LENS * tan(0.2), 360);

    restart_server(fixture, SIGTERM);
    process_wait_for(&seat->client, "the server has shut down");
    wait_for_rejoin(fixture, seat);
    seat_wait_for_plate_at(seat, 640 - LENS * tan(0.2), 360);
    seat_turn(seat, "-101", "0");
    seat_do(seat, "click", "1");
    seat_wait_for_plate_to_recede(seat);
    seat_leave(seat);
}

// Each takes the whole time-out to show, so they share one wait.
static void silence_from_the_server_ends_a_connection_and_a_frozen_screen_does_not(void **state) {
    Fixture *fixture = *state;
    Seat *frozen = &fixture->seats[0], *cut_off = &fixture->seats[1];
    fixture_host(fixture, "--max-players=1");
    seat_launch(frozen, HOSTING, "--port=0");
    seat_launch(cut_off, fixture->address, "--name=Zoë");
    seat_wait_for_game(frozen, 1);
    kill(frozen->desktop.server.id, SIGSTOP);
    seat_wait_for_game(cut_off, 1);

    restart_server(fixture, SIGKILL);
    process_wait_for(&cut_off->client, "the connection to the server was lost");
    wait_for_rejoin(fixture, cut_off);
    seat_leave(cut_off);

    kill(frozen->desktop.server.id, SIGCONT);
    seat_do(frozen, "click", "1");
    seat_wait_for_plate_to_recede(frozen);
    assert_null(strstr(process_output(&frozen->client), "left ("));
    seat_leave(frozen);
}

static void broken_settings_are_reported_and_kept(void **state) {
    Fixture *fixture = *state;
    Seat *seat = &fixture->seats[0];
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
        fixture_test(a_server_that_does_not_answer_is_named),
        fixture_test(a_server_of_another_version_is_told_apart),
        fixture_test(a_full_server_says_so),
        fixture_test(a_password_is_asked_for_and_a_kicked_player_stays_out),
        fixture_test(an_open_server_is_joined_with_a_password_only_by_giving_it_up),
        fixture_test(after_a_restart_the_player_is_back_with_their_name_and_camera),
        fixture_test(silence_from_the_server_ends_a_connection_and_a_frozen_screen_does_not),
        fixture_test(broken_settings_are_reported_and_kept),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
