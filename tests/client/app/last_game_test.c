#include "client/app/last_game.h"

#include <stdlib.h>
#include <time.h>

#include "tests/support/test.h"

static void an_age_goes_by_the_local_calendar(void **state) {
    (void)state;
    setenv("TZ", "KST-9", 1);
    tzset();
    const int64_t hour = 3600, now = 1700000000;  // 07:13:20 on 15 November 2023, there
    assert_string_equal(saved_age(now - 59, now).text, "just now");
    assert_string_equal(saved_age(now - 300, now).text, "5 min ago");
    assert_string_equal(saved_age(now - 7 * hour, now).text, "today");
    assert_string_equal(saved_age(now - 8 * hour, now).text, "yesterday");
    assert_string_equal(saved_age(now - 32 * hour, now).text, "2 days ago");
    assert_string_equal(saved_age(INT64_MAX, now).text, "just now");
    assert_string_equal(saved_age(INT64_MIN, now).text, "long ago");
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(an_age_goes_by_the_local_calendar)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
