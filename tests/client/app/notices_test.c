#include "client/app/notices.h"
#include "tests/support/test.h"

typedef struct {
    Notices notices;
    ClientStats stats;
    double view_tick;
    Nanoseconds now;
} Frames;

static Frames start(void) {
    return (Frames){.stats.server_pace = 1, .now = 1000 * SECOND};
}

/// Returns whether the frame has a refusal to log.
static bool pass(Frames *frames, int milliseconds, double ticks) {
    frames->now += milliseconds * MILLISECOND;
    frames->view_tick += ticks;
    return notices_update(&frames->notices, frames->stats, frames->view_tick, frames->now);
}

static bool refuse(Frames *frames, const char *reason) {
    frames->stats.shots_refused++;
    frames->stats.last_refusal = reason;
    return pass(frames, 16, 1);
}

static void a_refusal_shows_for_four_seconds(void **state) {
    (void)state;
    Frames frames = start();
    assert_true(refuse(&frames, "no room"));
    assert_false(pass(&frames, 3900, 234));
    assert_string_equal(frames.notices.text, "shot refused: no room | ");
    assert_false(pass(&frames, 200, 12));
    assert_string_equal(frames.notices.text, "");
}

static void a_run_of_like_refusals_is_logged_once(void **state) {
    (void)state;
    Frames frames = start();
    const char *reason = "no room";
    assert_true(refuse(&frames, reason));
    assert_false(refuse(&frames, reason));
    pass(&frames, 5000, 300);
    assert_true(refuse(&frames, reason));
    assert_true(refuse(&frames, "too soon"));
}

static void a_view_that_stands_still_is_waiting_for_the_server(void **state) {
    (void)state;
    Frames frames = start();
    pass(&frames, 0, 0);
    pass(&frames, 100, 0);
    assert_string_equal(frames.notices.text, "");
    frames.stats.server_pace = 0.5f;
    pass(&frames, 200, 0);
    assert_string_equal(frames.notices.text, "waiting for the server | ");
    frames.stats.server_pace = 1;
    pass(&frames, 16, 1);
    assert_string_equal(frames.notices.text, "");
}

static void a_slow_server_shows_its_pace_beside_a_refusal(void **state) {
    (void)state;
    Frames frames = start();
    frames.stats.server_pace = 0.9f;
    pass(&frames, 16, 1);
    assert_string_equal(frames.notices.text, "");
    frames.stats.server_pace = 0.59f;
    refuse(&frames, "too soon");
    assert_string_equal(frames.notices.text, "server at 59% | shot refused: too soon | ");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_refusal_shows_for_four_seconds),
        cmocka_unit_test(a_run_of_like_refusals_is_logged_once),
        cmocka_unit_test(a_view_that_stands_still_is_waiting_for_the_server),
        cmocka_unit_test(a_slow_server_shows_its_pace_beside_a_refusal),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
