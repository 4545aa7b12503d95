// Real input events go in, and pixels come out.

#include <signal.h>
#include <stdlib.h>

#include "common/protocol/limits.h"
#include "tests/e2e/client/stage.h"
#include "tests/support/test.h"

// At 60 degrees over 720 pixels, the lens is 360 / tan 30 pixels from the picture.
#define LENS 623.54
#define PLATE_WIDTH (LENS * 2 / 8)

static int width_of(Patch patch) {
    return patch.count ? patch.right + 1 - patch.left : 0;
}

static void wait_for_plate_at(Seat *seat, double x, double y) {
    Patch plate = {0};
    for (Nanoseconds limit = patience_begin(); patience_lasts(limit);) {
        plate = image_find_magenta(seat_capture(seat));
        if (plate.left < x && x < plate.right && fabs(0.5 * (plate.left + plate.right) - x) < 6
            && fabs(0.5 * (plate.top + plate.bottom) - y) < 6)
            return;
    }
    fail_msg("the plate spans x %d to %d and y %d to %d, and its centre is not at (%g, %g)",
             plate.left, plate.right, plate.top, plate.bottom, x, y);
}

// Something in front of the plate could hide its middle, but could not make it narrower.
static void wait_for_plate_to_recede(Seat *seat) {
    int width = 0;
    for (Nanoseconds limit = patience_begin(); patience_lasts(limit);) {
        width = width_of(image_find_magenta(seat_capture(seat)));
        if (width > 0 && width < PLATE_WIDTH / 2) return;
    }
    fail_msg("the plate is still %d pixels wide", width);
}

static void seat_players(Stage *stage, int count) {
    stage_host(stage, "2");
    for (int i = 0; i < count; i++) seat_launch(&stage->seats[i], stage->address);
    for (int i = 0; i < count; i++) seat_wait_for_game(&stage->seats[i], count);
    for (int i = 0; i < count; i++) wait_for_plate_at(&stage->seats[i], 640, 360);
    desktop_capture(&stage->seats[0].desktop, &stage->baseline);
}

static void assert_picture_stays(Seat *seat, const Image *baseline) {
    for (int i = 0; i < 10; i++) {
        clock_sleep_until(clock_now() + 150000000);
        assert_int_equal(image_find_change(baseline, seat_capture(seat)).count, 0);
    }
}

static void a_shot_from_one_client_moves_a_body_in_the_other_s_picture(void **state) {
    Stage *stage = *state;
    Seat *watcher = &stage->seats[0], *shooter = &stage->seats[1];
    seat_players(stage, 2);
    assert_near(width_of(image_find_magenta(&stage->baseline)), PLATE_WIDTH, 2);

    // Everything but firing changes nothing, and the click that takes the mouse back is no shot.
    desktop_do(&shooter->desktop, "key", "4", "key", "Escape");
    desktop_wait_for_title(&shooter->desktop, "laser.*click to play");
    desktop_do(&shooter->desktop, "key", "1", "click", "1");
    desktop_wait_for_title(&shooter->desktop, "pistol.*Esc frees");
    assert_picture_stays(watcher, &stage->baseline);

    desktop_do(&shooter->desktop, "click", "1");
    wait_for_plate_to_recede(watcher);
    wait_for_plate_to_recede(shooter);

    seat_leave(shooter);
    seat_leave(watcher);
    kill(stage->server.id, SIGTERM);
    assert_int_equal(strtol(process_wait_for(&stage->server, "\"shots_fired\":"), NULL, 10), 1);
}

static void a_player_who_flies_ahead_shows_in_the_other_s_picture_until_they_leave(void **state) {
    Stage *stage = *state;
    Seat *watcher = &stage->seats[0], *flier = &stage->seats[1];
    seat_players(stage, 2);

    // Tap by tap, since a held key could carry the flier past the plate between two captures.
    Nanoseconds limit = patience_begin();
    int whole = image_find_magenta(&stage->baseline).count;
    while (image_find_magenta(seat_capture(watcher)).count > whole - 1000) {
        assert_true(patience_lasts(limit));
        if (width_of(image_find_magenta(seat_capture(flier))) < 1.15 * PLATE_WIDTH)
            desktop_do(&flier->desktop, "key", "w", "sleep", "0.3");
    }

    seat_leave(flier);
    while (image_find_change(&stage->baseline, seat_capture(watcher)).count > 0)
        assert_true(patience_lasts(limit));
}

static void the_mouse_turns_the_view_and_the_picture_follows_the_window_s_size(void **state) {
    Stage *stage = *state;
    Seat *seat = &stage->seats[0];
    seat_players(stage, 1);

    // The first event after the mouse is taken is dropped, so that one is kept small.
    desktop_do(&seat->desktop, "mousemove_relative", "1", "0", "mousemove_relative", "100", "0");
    wait_for_plate_at(seat, 640 - LENS * tan(0.2), 360);
    desktop_do(&seat->desktop, "mousemove_relative", "--", "-100", "100");
    wait_for_plate_at(seat, 640, 360 - LENS * tan(0.2));

    desktop_do(&seat->desktop, "search", "--name", "Topple", "windowsize", "600", "360");
    wait_for_plate_at(seat, 300, 180 - LENS / 2 * tan(0.2));
    seat_leave(seat);
}

static void without_a_gpu_the_quality_is_low_unless_high_is_asked_for(void **state) {
    Stage *stage = *state;
    Seat *seat = &stage->seats[0];
    seat_players(stage, 1);
    for (int asks_for_high = 0; asks_for_high <= 1; asks_for_high++) {
        seat_leave(seat);
        seat_run(seat, (const char *[]){TOPPLE_PATH, stage->address,
                                        asks_for_high ? "--quality=high" : NULL, NULL});
        seat_wait_for_game(seat, 1);
        wait_for_plate_at(seat, 640, 360);
        assert_int_equal(image_find_change(&stage->baseline, &seat->image).count > 100000,
                         asks_for_high);
    }
    seat_leave(seat);
}

static void losing_focus_frees_the_mouse(void **state) {
    Stage *stage = *state;
    Seat *seat = &stage->seats[0];
    seat_players(stage, 1);
    desktop_do(&seat->desktop, "search", "--name", "Topple", "windowunmap");
    desktop_wait_for_title(&seat->desktop, "click to play");
    seat_leave(seat);
}

static void a_client_whose_screen_is_frozen_stays_in_the_game(void **state) {
    Stage *stage = *state;
    Seat *seat = &stage->seats[0];
    seat_players(stage, 1);

    kill(seat->desktop.server.id, SIGSTOP);
    clock_sleep_until(clock_now() + (SILENCE_TIMEOUT_SECONDS + 2) * (Nanoseconds)1000000000);
    kill(seat->desktop.server.id, SIGCONT);

    desktop_do(&seat->desktop, "click", "1");
    wait_for_plate_to_recede(seat);
    seat_leave(seat);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        stage_test(a_shot_from_one_client_moves_a_body_in_the_other_s_picture),
        stage_test(a_player_who_flies_ahead_shows_in_the_other_s_picture_until_they_leave),
        stage_test(the_mouse_turns_the_view_and_the_picture_follows_the_window_s_size),
        stage_test(without_a_gpu_the_quality_is_low_unless_high_is_asked_for),
        stage_test(losing_focus_frees_the_mouse),
        stage_test(a_client_whose_screen_is_frozen_stays_in_the_game),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
