// Real input events go in, and pixels come out.

#include <X11/Xlib.h>
#include <X11/Xutil.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

#include "tests/e2e/client/fixture.h"
#include "tests/support/test.h"

static void seat_players(Fixture *fixture, int count) {
    fixture_host(fixture, "--max-players=2");
    for (int i = 0; i < count; i++) {  // in turn, so that the first has the start view
        seat_launch(&fixture->seats[i], fixture->address);
        seat_wait_for_game(&fixture->seats[i], i + 1);
    }
    for (int i = 0; i < count; i++) seat_wait_for_game(&fixture->seats[i], count);
    for (int i = 0; i < count; i++) seat_wait_for_plate_at(&fixture->seats[i], 640, 360);
    desktop_capture(&fixture->seats[0].desktop, &fixture->baseline);
}

static void a_shot_from_one_client_moves_a_body_in_the_other_s_picture(void **state) {
    Fixture *fixture = *state;
    Seat *watcher = &fixture->seats[0], *shooter = &fixture->seats[1];
    seat_players(fixture, 2);
    assert_near(patch_width(image_find_magenta(&fixture->baseline)), PLATE_WIDTH, 2);

    // The click that takes the mouse back is no shot, and nor is one in the menu.
    seat_do(shooter, "key", "4", "search", "--name", "Topple", "windowunmap");
    seat_wait_for_title(shooter, "laser.*click to play");
    seat_do(shooter, "search", "--name", "Topple", "windowmap", "--sync", "windowfocus", "--sync");
    seat_do(shooter, "click", "5", "click", "1");
    seat_wait_for_title(shooter, "pistol.*Esc for");
    seat_do(shooter, "key", "Escape");
    seat_wait_for_title(shooter, "Menu$");
    seat_do(shooter, "mousemove", "1270", "10", "click", "1", "key", "Escape");
    seat_wait_for_game(shooter, 2);

    seat_do(shooter, "click", "1");
    seat_wait_for_plate_to_recede(watcher);
    seat_wait_for_plate_to_recede(shooter);

    seat_leave(shooter);
    seat_leave(watcher);
    kill(fixture->server.id, SIGTERM);
    assert_int_equal(strtol(process_wait_for(&fixture->server, "\"shots_fired\":"), NULL, 10), 1);
}

static void a_player_who_flies_ahead_shows_in_the_other_s_picture_until_they_leave(void **state) {
    Fixture *fixture = *state;
    Seat *watcher = &fixture->seats[0], *flier = &fixture->seats[1];
    seat_players(fixture, 2);

    // Tap by tap, since a held key could carry the flier past the plate between two captures.
    Nanoseconds limit = patience_begin();
    int whole = image_find_magenta(&fixture->baseline).count;
    while (image_find_magenta(seat_capture(watcher)).count > whole - 1000) {
        assert_true(patience_lasts(limit));
        if (patch_width(image_find_magenta(seat_capture(flier))) < 3 * PLATE_WIDTH)
            seat_do(flier, "key", "w", "sleep", "0.3");
    }

    seat_leave(flier);
    while (image_find_magenta(seat_capture(watcher)).count < whole - 100)
        assert_true(patience_lasts(limit));
}

static void the_mouse_turns_the_view_and_the_picture_follows_the_window_s_size(void **state) {
    Fixture *fixture = *state;
    Seat *seat = &fixture->seats[0];
    seat_players(fixture, 1);

    seat_turn(seat, "100", "0");
    seat_wait_for_plate_at(seat, 640 - LENS * tan(0.2), 360);
    seat_do(seat, "mousemove_relative", "--", "-100", "100");
    seat_wait_for_plate_at(seat, 640, 360 - LENS * tan(0.2));

    seat_do(seat, "search", "--name", "Topple", "windowsize", "600", "360");
    seat_wait_for_plate_at(seat, 300, 180 - LENS / 2 * tan(0.2));
    seat_leave(seat);
}

/// As a window manager marks the window that it minimises or restores, but with no change of focus.
static void set_window_state(Seat *seat, long state) {
    Display *display = XOpenDisplay(strchr(seat->desktop.setting, ':'));
    assert_non_null(display);
    Window window;
    XGetInputFocus(display, &window, &(int){0});
    Atom name = XInternAtom(display, "WM_STATE", False);
    XChangeProperty(display, window, name, name, 32, PropModeReplace,
                    (const unsigned char *)(long[]){state, None}, 2);
    XCloseDisplay(display);
}

static void a_minimised_window_lets_the_mouse_go_and_a_click_takes_it_back(void **state) {
    Fixture *fixture = *state;
    Seat *seat = &fixture->seats[0];
    seat_players(fixture, 1);
    set_window_state(seat, IconicState);
    seat_wait_for_title(seat, "click to play");
    set_window_state(seat, NormalState);
    seat_do(seat, "click", "1");
    seat_wait_for_game(seat, 1);
    seat_turn(seat, "100", "0");
    seat_wait_for_plate_at(seat, 640 - LENS * tan(0.2), 360);
    seat_leave(seat);
}

static void without_a_gpu_the_quality_is_low_unless_high_is_asked_for(void **state) {
    Fixture *fixture = *state;
    Seat *seat = &fixture->seats[0];
    seat_players(fixture, 1);
    for (int asks_for_high = 0; asks_for_high <= 1; asks_for_high++) {
        seat_leave(seat);
        seat_run(seat, (const char *[]){TOPPLE_PATH, fixture->address,
                                        asks_for_high ? "--quality=high" : NULL, NULL});
        seat_wait_for_game(seat, 1);
        seat_wait_for_plate_at(seat, 640, 360);
        assert_int_equal(image_find_change(&fixture->baseline, &seat->image).count > 100000,
                         asks_for_high);
    }
    seat_leave(seat);
}

static void the_settings_file_sets_the_lens_the_mouse_and_the_keys(void **state) {
    Fixture *fixture = *state;
    Seat *seat = &fixture->seats[0];
    seat_write_settings(seat, "{\"format\": 1, \"name\": \"Ada\", \"field_of_view\": 90,"
                              " \"sensitivity\": 2, \"invert_look\": true,"
                              " \"keys\": {\"laser\": [\"Z\"]}}");
    seat_players(fixture, 1);
    process_wait_for(&fixture->server, "\"Ada\"");
    assert_near(patch_width(image_find_magenta(&fixture->baseline)), 360 * 2 / 8.0, 2);
    seat_turn(seat, "0", "50");
    seat_wait_for_plate_at(seat, 640, 360 + 360 * tan(0.2));

    // On AZERTY, W is where a US keyboard has its Z.
    desktop_run(&seat->desktop, (const char *[]){"setxkbmap", "fr", NULL});
    seat_do(seat, "key", "w");
    seat_wait_for_title(seat, "laser");
    seat_leave(seat);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        fixture_test(a_shot_from_one_client_moves_a_body_in_the_other_s_picture),
        fixture_test(a_player_who_flies_ahead_shows_in_the_other_s_picture_until_they_leave),
        fixture_test(the_mouse_turns_the_view_and_the_picture_follows_the_window_s_size),
        fixture_test(a_minimised_window_lets_the_mouse_go_and_a_click_takes_it_back),
        fixture_test(without_a_gpu_the_quality_is_low_unless_high_is_asked_for),
        fixture_test(the_settings_file_sets_the_lens_the_mouse_and_the_keys),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
