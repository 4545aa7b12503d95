// A host changes their running game from the menu, lets friends in, and continues it another day.

#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "common/system/folder.h"
#include "tests/e2e/client/fixture.h"
#include "tests/support/folder.h"
#include "tests/support/test.h"

#define OUTSIDE "192.0.2.7"  // an address of the test's own network namespace

// Places on the page "This game".
#define RESTART "868", "250"
#define CHANGE_SCENE "980", "250"
#define PAR "798", "300"
#define KICK "980", "350"
#define PASSWORD "700", "400"
#define LET_OTHERS_IN "590", "442"

static void open_menu(Seat *seat) {
    seat_wait_for_title(seat, "Esc for");
    seat_do(seat, "key", "Escape");
    seat_wait_for_title(seat, "[|] Menu$");  // the match ignores case, so not "Esc for the menu"
}

static void click(Seat *seat, const char *x, const char *y) {
    seat_do(seat, "mousemove", x, y, "click", "1");
}

static void a_friend_and_the_recording_outlast_each_change_of_world(void **state) {
    Fixture *fixture = *state;
    Seat *host = &fixture->seats[0], *friend = &fixture->seats[1];
    char recording[64];
    snprintf(recording, sizeof recording, "%s/game.topple", host->folder);
    seat_launch(host, HOSTING, "--port=0", "--record", recording);
    fixture_read_invitation(fixture);
    seat_wait_for_game(host, 1);
    seat_launch(friend, fixture->address);
    seat_wait_for_game(host, 2);
    process_wait_for(&host->client, "\"player (2)\"");

    open_menu(host);
    click(host, RESTART);
    process_wait_for(&host->client, "* now playing target.json");
    open_menu(host);
    click(host, CHANGE_SCENE);
    seat_wait_for_title(host, "Scene$");
    seat_do(host, "key", "End");
    seat_enter(host, SKITTLE_SCENE);
    seat_wait_for_title(friend, "Topple . skittle.json");
    open_menu(host);
    click(host, PAR);
    seat_wait_for_title(friend, "round on");
    open_menu(host);
    seat_do(host, "key", "Down", "Down", "Down", "Down", "Return", "Return");
    seat_wait_for_title(friend, "lesson-1 . part 1 of 4 . paused . pistol");

    seat_say(host, "/scene ~/no such fort.json");
    seat_wait_for_title(host, "lesson-1 .* Cannot load the scene");
    seat_do(host, "key", "Return");
    seat_say(host, "/scene " TARGET_SCENE);
    seat_wait_for_title(friend, "Topple . target.json");
    assert_null(strstr(process_output(&friend->client), "topple: "));

    open_menu(host);
    click(host, KICK);
    seat_wait_for_title(host, "Kick$");
    seat_do(host, "key", "Return");
    seat_leave_from_error(friend, "Kicked", "you were kicked");
    seat_leave(host);
    process_start(&fixture->server, (const char *[]){SERVER_PATH, "replay", recording, NULL}, NULL);
    assert_int_equal(process_finish(&fixture->server), 0);
    // The first, the restart, the file, Par, the lesson, its mode and the last file.
    assert_non_null(strstr(process_output(&fixture->server), "\"worlds\": 7"));
}

/// It becomes the menu's first item once the server has ended; until then that is "Host a game".
static void choose_continue(Seat *seat) {
    for (Nanoseconds limit = patience_begin(); patience_lasts(limit);) {
        seat_wait_for_title(seat, "not connected . Menu$");
        seat_do(seat, "key", "Home", "Return");
        seat_wait_for_title(seat, "Host$|Esc for");
        if (!seat_has_title(seat, "Host$")) return;
        seat_do(seat, "key", "Escape");
    }
}

static void add_a_body(Seat *seat) {
    seat_wait_for_game(seat, 1);
    seat_do(seat, "key", "l");
    seat_wait_for_title(seat, " lab . pistol");
    seat_do(seat, "key", "b");
    seat_wait_for_title(seat, " 2 bodies");
}

static void leave_the_game(Seat *seat) {
    open_menu(seat);
    seat_do(seat, "key", "End", "Up", "Return");
}

static void continue_brings_the_last_game_back_from_the_menu_a_new_game_or_a_flag(void **state) {
    Seat *seat = &((Fixture *)*state)->seats[0];
    seat_launch(seat, HOSTING, "--port=0");
    add_a_body(seat);
    leave_the_game(seat);
    choose_continue(seat);
    seat_wait_for_title(seat, "target.json .* 2 bodies");
    seat_leave(seat);

    seat_launch(seat, "--scene=classic", "--port=0");
    open_menu(seat);
    seat_do(seat, "key", "Down", "Return", "Return");
    seat_wait_for_title(seat, "target.json .* 2 bodies");
    assert_null(
        strstr(process_wait_for(&seat->client, "joined as an admin"), "joined as an admin"));
    seat_leave(seat);

    seat_launch(seat, "--resume", "--port=0");
    seat_wait_for_title(seat, "target.json .* 2 bodies");
    process_wait_for(&seat->client, "Only this machine can join");
    seat_leave(seat);
}

static void continue_goes_back_from_another_scene_without_a_restart(void **state) {
    Seat *seat = &((Fixture *)*state)->seats[0];
    seat_launch(seat, HOSTING, "--port=0");
    add_a_body(seat);
    seat_say(seat, "/scene classic");
    seat_wait_for_title(seat, "classic");
    process_wait_for(&seat->client, "would bring back the saved game of target.json");
    open_menu(seat);
    seat_do(seat, "key", "Down", "Return", "Return");
    seat_wait_for_title(seat, "target.json .* 2 bodies");
    process_wait_for(&seat->client, "would bring back no other");
    open_menu(seat);
    seat_do(seat, "key", "Down", "Return");
    seat_wait_for_title(seat, "Host$");
    seat_leave(seat);
}

static void record_leave_and_continue(Seat *seat, const char *name) {
    char path[64];
    snprintf(path, sizeof path, "%s/%s", seat->folder, name);
    seat_launch(seat, HOSTING, "--port=0", "--record", path);
    add_a_body(seat);
    leave_the_game(seat);
    choose_continue(seat);
    process_wait_for(&seat->client, "resumed: ");
}

static void a_folder_is_recorded_into_for_the_whole_run(void **state) {
    Seat *seat = &((Fixture *)*state)->seats[0];
    record_leave_and_continue(seat, "recordings/");
    assert_non_null(strstr(process_wait_for(&seat->client, "recording to "), "recording to "));
    seat_leave(seat);
}

static void the_next_game_says_that_the_recording_into_a_file_has_ended(void **state) {
    Seat *seat = &((Fixture *)*state)->seats[0];
    record_leave_and_continue(seat, "game.topple");
    process_wait_for(&seat->client, "* The recording ended");
    seat_leave(seat);
}

static void a_state_folder_that_cannot_be_written_does_not_stop_play(void **state) {
    Seat *seat = &((Fixture *)*state)->seats[0];
    char path[64];
    snprintf(path, sizeof path, "%s/topple/solo", seat->folder);
    assert_true(folder_make_above(path, 0700));
    write_file(path, "");
    seat_launch(seat, HOSTING, "--port=0");
    seat_wait_for_game(seat, 1);
    process_wait_for(&seat->client, "this game will not be saved");
    seat_leave(seat);
}

static void a_last_save_that_fails_is_shown_in_the_window(void **state) {
    Seat *seat = &((Fixture *)*state)->seats[0];
    char path[64];
    snprintf(path, sizeof path, "%s/topple/solo/game/", seat->folder);
    assert_true(folder_make_above(path, 0700));
    seat_launch(seat, HOSTING, "--port=0");
    add_a_body(seat);
    leave_the_game(seat);
    seat_wait_for_title(seat, "Your game has a problem");
    seat_leave(seat);
}

static void two_windows_that_began_in_the_menu_can_both_host(void **state) {
    Fixture *fixture = *state;
    Seat *first = &fixture->seats[0], *second = &fixture->seats[1];
    char own[sizeof second->folder];  // put aside, so that both have one state folder
    memcpy(own, second->folder, sizeof own);
    memcpy(second->folder, first->folder, sizeof own);
    seat_launch(second, "--menu", "--port=0");
    memcpy(second->folder, own, sizeof own);
    seat_wait_for_title(second, "not connected . Menu$");
    seat_launch(first, HOSTING, "--port=0");
    seat_wait_for_game(first, 1);
    seat_press_until_title(second, "Return", "starting|joining|castle|Cannot");
    process_wait_for(&second->client, "joined as an admin");
    seat_leave(second);
    seat_leave(first);
}

static bool enter_own_network(void) {
    char user[32];
    snprintf(user, sizeof user, "0 %u 1", geteuid());
    if (unshare(CLONE_NEWUSER | CLONE_NEWNET) != 0) return false;
    write_file("/proc/self/uid_map", user);
    return system("PATH=$PATH:/usr/sbin:/sbin; ip link set lo up && ip address add " OUTSIDE
                  " dev lo")
           == 0;
}

/// Returns what a bot says, as it comes to the game's address on the network.
static const char *join_from_outside(Fixture *fixture, const char *password_setting) {
    process_start(&fixture->server,
                  (const char *[]){BOTS_PATH, OUTSIDE, "--count=1", "--duration=0", NULL},
                  (const char *[]){password_setting, NULL});
    process_finish(&fixture->server);
    return process_output(&fixture->server);
}

// It comes last, since the process stays in the namespace. The screen is started outside, so that
// it takes no other screen's number.
static void a_game_is_private_until_its_host_lets_others_in_and_can_close_again(void **state) {
    Fixture *fixture = *state;
    Seat *seat = &fixture->seats[0];
    desktop_start(&seat->desktop);
    if (!enter_own_network()) {
        print_message("Skipped: this needs the right to make network namespaces.\n");
        skip();
    }
    seat_launch(seat, "--scene", TARGET_SCENE);
    seat_wait_for_game(seat, 1);
    assert_non_null(strstr(join_from_outside(fixture, NULL), "did not answer"));

    open_menu(seat);
    click(seat, PASSWORD);
    seat_do(seat, "type", " open sesame ");
    click(seat, LET_OTHERS_IN);
    process_wait_for(&seat->client, "They need the password too");
    assert_null(strstr(seat->client.text, "0.0.0.0:7447 with 1 bodies, for anyone"));
    assert_non_null(strstr(join_from_outside(fixture, NULL), "needs a password"));
    assert_non_null(
        strstr(join_from_outside(fixture, "TOPPLE_PASSWORD= open sesame "), "\"connected\": 1"));

    click(seat, LET_OTHERS_IN);
    for (Nanoseconds limit = patience_begin();
         !strstr(process_wait_for(&seat->client, "They need"), "Only this machine can join");)
        assert_true(patience_lasts(limit));
    assert_non_null(
        strstr(join_from_outside(fixture, "TOPPLE_PASSWORD= open sesame "), "did not answer"));
    assert_null(strstr(process_output(&seat->client), "sesame"));
    assert_null(strstr(seat->client.text, "rejoin"));
    seat_leave(seat);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        fixture_test(a_friend_and_the_recording_outlast_each_change_of_world),
        fixture_test(continue_brings_the_last_game_back_from_the_menu_a_new_game_or_a_flag),
        fixture_test(continue_goes_back_from_another_scene_without_a_restart),
        fixture_test(a_folder_is_recorded_into_for_the_whole_run),
        fixture_test(the_next_game_says_that_the_recording_into_a_file_has_ended),
        fixture_test(a_state_folder_that_cannot_be_written_does_not_stop_play),
        fixture_test(a_last_save_that_fails_is_shown_in_the_window),
        fixture_test(two_windows_that_began_in_the_menu_can_both_host),
        fixture_test(a_game_is_private_until_its_host_lets_others_in_and_can_close_again),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
