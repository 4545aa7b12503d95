// The lab, with the keyboard and the mouse alone.

#include <stdio.h>
#include <stdlib.h>

#include "client/ui/lab/overlays.h"
#include "client/ui/widgets/theme.h"
#include "tests/e2e/client/fixture.h"
#include "tests/support/test.h"

enum { LESSON_PARTS = 4 };  // of lesson-1

// In the middle of the picture, where no legend has a sample of it.
static int count_pixels(Seat *seat, Colour colour) {
    const Image *image = seat_capture(seat);
    int count = 0;
    for (int y = 150; y < 500; y++)
        for (int x = 340; x < 940; x++)
            count += abs(image_at(image, x, y).r - colour.r)
                         + abs(image_at(image, x, y).g - colour.g)
                         + abs(image_at(image, x, y).b - colour.b)
                     < 12;
    return count;
}

static void wait_for_marks(Seat *seat, Colour colour, bool are_wanted) {
    for (Nanoseconds limit = patience_begin(); (count_pixels(seat, colour) > 8) != are_wanted;)
        if (!patience_lasts(limit)) fail_msg("the marks never %s", are_wanted ? "came" : "went");
}

static void wait_for_part(Seat *seat, int part) {
    char pattern[80];
    snprintf(pattern, sizeof pattern, "lesson-1 . part %d of %d . paused .* Esc for", part,
             LESSON_PARTS);
    seat_wait_for_title(seat, pattern);
}

static void a_lesson_is_found_in_the_menu_and_walked_through(void **state) {
    Seat *seat = &((Fixture *)*state)->seats[0];
    seat_launch(seat, "--menu", "--bind=127.0.0.1", "--port=0");
    seat_wait_for_title(seat, "not connected . Menu$");
    seat_do(seat, "key", "Down", "Down", "Down", "Return");
    seat_wait_for_title(seat, "Lessons$");
    wait_for_marks(seat, COLOUR_ACCENT, true);  // the chosen row, once the list has come
    seat_do(seat, "key", "Return");
    wait_for_part(seat, 1);
    wait_for_marks(seat, COLOUR_PUSHING, false);

    // The second part shows the shots' contacts by itself, and the third hides them again.
    for (int part = 2; part <= LESSON_PARTS; part++) {
        seat_do(seat, "key", "p");
        wait_for_part(seat, part);
        wait_for_marks(seat, COLOUR_PUSHING, part != 3);
    }
    seat_do(seat, "key", "5");
    wait_for_marks(seat, COLOUR_PUSHING, false);

    seat_do(seat, "key", "comma");
    wait_for_part(seat, LESSON_PARTS - 1);
    seat_do(seat, "key", "F5");
    wait_for_part(seat, 1);
    seat_leave(seat);
}

static void a_guest_of_an_open_lab_deletes_a_body_and_rewinds_to_before(void **state) {
    Fixture *fixture = *state;
    Seat *seat = &fixture->seats[0];
    fixture_host(fixture, "--lab");
    seat_launch(seat, fixture->address);
    seat_wait_for_game(seat, 1);
    seat_do(seat, "key", "l");
    seat_wait_for_title(seat, " lab . pistol");
    seat_do(seat, "key", "x");
    seat_wait_for_title(seat, " 0 bodies");

    seat_press_until_title(seat, "bracketleft", "paused .* 1 body");
    seat_wait_for_plate_at(seat, 640, 360);
    seat_do(seat, "key", "b");
    seat_wait_for_title(seat, "paused .* 2 bodies");
    seat_do(seat, "key", "minus", "minus", "p");
    seat_wait_for_title(seat, "1/4 speed");
    seat_leave(seat);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        fixture_test(a_lesson_is_found_in_the_menu_and_walked_through),
        fixture_test(a_guest_of_an_open_lab_deletes_a_body_and_rewinds_to_before),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
