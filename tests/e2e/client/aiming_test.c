// Looking and firing with a real pointer.

#include <signal.h>
#include <stdlib.h>

#include "tests/e2e/client/fixture.h"
#include "tests/support/test.h"

static Seat *join_with_settings(Fixture *fixture, const char *settings) {
    Seat *seat = &fixture->seats[0];
    seat_write_settings(seat, settings);
    fixture_host(fixture, "--max-players=1");
    seat_launch(seat, fixture->address);
    seat_wait_for_game(seat, 1);
    seat_wait_for_plate_at(seat, 640, 360);
    return seat;
}

static void a_shell_hits_what_is_under_the_crosshair(void **state) {
    Seat *seat = join_with_settings(*state, "{}");
    seat_do(seat, "key", "2", "click", "1");
    seat_wait_for_plate_to_recede(seat);
    seat_leave(seat);
}

// A remote desktop says where the pointer is, which raw motion misreads or misses.
static void by_default_a_pointer_that_is_placed_turns_the_view(void **state) {
    Seat *seat = join_with_settings(*state, "{}");
    seat_do(seat, "mousemove", "641", "360", "sleep", "0.5", "mousemove", "740", "360");
    seat_wait_for_plate_at(seat, 640 - LENS * tan(0.2), 360);
    seat_leave(seat);
}

static void raw_motion_turns_the_view_when_it_is_chosen(void **state) {
    Seat *seat = join_with_settings(*state, "{\"mouse\": \"raw\"}");
    seat_turn(seat, "100", "0");
    seat_wait_for_plate_at(seat, 640 - LENS * tan(0.2), 360);
    seat_leave(seat);
}

static void with_a_free_pointer_only_a_drag_looks_and_only_a_click_fires(void **state) {
    Fixture *fixture = *state;
    Seat *seat = join_with_settings(fixture, "{\"mouse\": \"drag\"}");
    seat_do(seat, "mousemove", "200", "200", "mousedown", "1", "mousemove", "250", "200",
            "mousemove", "300", "200", "mouseup", "1", "mousemove", "900", "500");
    seat_wait_for_plate_at(seat, 640 - LENS * tan(0.2), 360);
    seat_do(seat, "mousedown", "3", "mousemove", "800", "500", "mouseup", "3");
    seat_wait_for_plate_at(seat, 640, 360);
    seat_do(seat, "click", "1");
    seat_wait_for_plate_to_recede(seat);
    seat_leave(seat);
    kill(fixture->server.id, SIGTERM);
    assert_int_equal(strtol(process_wait_for(&fixture->server, "\"shots_fired\":"), NULL, 10), 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        fixture_test(a_shell_hits_what_is_under_the_crosshair),
        fixture_test(by_default_a_pointer_that_is_placed_turns_the_view),
        fixture_test(raw_motion_turns_the_view_when_it_is_chosen),
        fixture_test(with_a_free_pointer_only_a_drag_looks_and_only_a_click_fires),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
