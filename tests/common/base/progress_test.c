#include "common/base/progress.h"

#include "tests/support/test.h"

static void assert_described(double fraction, double elapsed, const char *expected) {
    char line[96];
    progress_describe(line, sizeof line, fraction, elapsed);
    assert_string_equal(line, expected);
}

static void the_time_left_follows_the_pace_so_far(void **state) {
    (void)state;
    assert_described(0.5, 12, "[##########----------]  50%, 12 s left");
    assert_described(0.25, 61, "[#####---------------]  25%, 3 min 03 s left");
    assert_described(0.25, 2500, "[#####---------------]  25%, 2 h 05 min left");
    assert_described(7, 1, "[####################] 100%, 0 s left");
}

static void with_nothing_done_there_is_no_guess(void **state) {
    (void)state;
    assert_described(0, 5, "[--------------------]   0%");
    assert_described(1e-12, 5, "[--------------------]   0%");
    assert_described((double)NAN, 5, "[--------------------]   0%");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_time_left_follows_the_pace_so_far),
        cmocka_unit_test(with_nothing_done_there_is_no_guess),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
