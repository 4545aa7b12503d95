// Play with the keyboard and the mouse alone: the menu, the chat and a round.

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "tests/e2e/client/fixture.h"
#include "tests/e2e/client/typing.h"
#include "tests/support/test.h"

#define IN_THE_MENU "--menu", "--bind=127.0.0.1", "--port=0"

static void wait_for_setting(const Seat *seat, const char *text) {
    for (Nanoseconds limit = patience_begin(); !strstr(seat_read_settings(seat), text);)
        if (!patience_lasts(limit)) fail_msg("%s is not in:\n%s", text, seat_read_settings(seat));
}

static void the_menu_joins_by_address_and_on_the_lan_leaves_and_quits(void **state) {
    Fixture *fixture = *state;
    Seat *seat = &fixture->seats[0];
    setenv("TOPPLE_PASSWORD", "sesame", 1);
    fixture_host(fixture, "--name=The Keep");
    unsetenv("TOPPLE_PASSWORD");
    seat_launch(seat, IN_THE_MENU);
    seat_wait_for_title(seat, "not connected . Menu$");

    seat_do(seat, "key", "Down", "Return", "type", fixture->address, "\t");
    seat_enter(seat, "sesame");
    seat_wait_for_game(seat, 1);
    wait_for_setting(seat, fixture->address);
    assert_null(strstr(seat_read_settings(seat), "sesame"));

    seat_do(seat, "key", "Escape", "End", "Up", "Return");
    process_wait_for(&fixture->server, "left (quit)");
    seat_wait_for_title(seat, "not connected . Menu$");

    // Enter does nothing until the server has been found.
    seat_do(seat, "key", "Home", "Down", "Down", "Return");
    seat_press_until_title(seat, "Return", "Password needed");
    seat_enter(seat, "sesame");
    seat_wait_for_game(seat, 1);

    seat_do(seat, "key", "Escape", "End", "Return");
    assert_int_equal(process_finish(&seat->client), 0);
}

static void the_menu_starts_another_game_on_the_same_server(void **state) {
    Fixture *fixture = *state;
    Seat *seat = &fixture->seats[0];
    seat_launch(seat, HOSTING, "--port=0");
    seat_wait_for_game(seat, 1);

    // The first built-in scene, Versus, and one bot.
    seat_do(seat, "key", "Escape", "Down", "Return", "Tab", "Right", "Right", "Tab", "Right");
    seat_do(seat, "key", "Return");
    seat_wait_for_title(seat, "(get ready|round on) .* 2 players .* bodies . Esc for");
    assert_null(
        strstr(process_wait_for(&seat->client, "joined as an admin"), "joined as an admin"));

    seat_say(seat, "/scene classic");
    seat_wait_for_title(seat, "Topple . classic");
    seat_leave(seat);
}

static void settings_apply_at_once_and_are_saved_without_the_flags(void **state) {
    Fixture *fixture = *state;
    Seat *seat = &fixture->seats[0];
    seat_launch(seat, HOSTING, "--port=0");
    seat_wait_for_game(seat, 1);

    seat_do(seat, "key", "Escape", "Down", "Down", "Down", "Down", "Down", "Return");
    seat_do(seat, "type", "Grace\t\t ");
    process_wait_for(&seat->client, "\"Grace\"");
    seat_do(seat, "key", "Escape", "Down", "Return", "Return", "i", "Escape", "Escape");
    seat_wait_for_game(seat, 1);
    seat_turn(seat, "0", "100");
    seat_wait_for_plate_at(seat, 640, 360 + LENS * tan(0.2));

    seat_leave(seat);
    wait_for_setting(seat, "\"Grace\"");
    wait_for_setting(seat, "\"invert_look\": true");
    wait_for_setting(seat, "\"I\"");
    wait_for_setting(seat, "\"quality\": \"auto\"");
}

static void typed_and_pasted_hangul_reach_the_other_player_and_keys_stay_in_the_chat(void **state) {
    Fixture *fixture = *state;
    Seat *writer = &fixture->seats[0], *reader = &fixture->seats[1];
    fixture_host(fixture, "--max-players=2");
    seat_launch(writer, fixture->address, "--name=민수");
    seat_launch(reader, fixture->address);
    seat_wait_for_game(writer, 2);
    seat_wait_for_game(reader, 2);

    typing_add_keys(&writer->desktop, U"안녕");
    seat_do(writer, "key", "Return");
    seat_wait_for_title(writer, "Chat$");
    seat_do(writer, "key", "UC548", "UB155", "type", " 4 eggs ");
    typing_paste(&writer->desktop, "하세요");
    seat_do(writer, "key", "Return");
    process_wait_for(&reader->client, "<민수> 안녕 4 eggs 하세요");

    seat_wait_for_title(writer, "pistol.*Esc for");
    seat_wait_for_plate_at(writer, 640, 360);
    seat_leave(writer);
    seat_leave(reader);
}

static void a_round_of_par_is_won_by_knocking_the_skittle_down(void **state) {
    Fixture *fixture = *state;
    Seat *seat = &fixture->seats[0];
    seat_launch(seat, "--scene", SKITTLE_SCENE, "--bind=127.0.0.1", "--port=0", "--mode=par");
    seat_wait_for_title(seat, "round on .* 1 body . Esc for");
    seat_do(seat, "click", "1");
    seat_wait_for_title(seat, "round over");
    seat_leave(seat);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        fixture_test(the_menu_joins_by_address_and_on_the_lan_leaves_and_quits),
        fixture_test(the_menu_starts_another_game_on_the_same_server),
        fixture_test(settings_apply_at_once_and_are_saved_without_the_flags),
        fixture_test(typed_and_pasted_hangul_reach_the_other_player_and_keys_stay_in_the_chat),
        fixture_test(a_round_of_par_is_won_by_knocking_the_skittle_down),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
