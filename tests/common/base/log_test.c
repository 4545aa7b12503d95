#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "common/base/log.h"
#include "tests/support/test.h"

static FILE *logged;
static int real_errors;

static int capture(void **state) {
    (void)state;
    int ends[2];
    assert_int_equal(pipe(ends), 0);
    logged = fdopen(ends[0], "r");
    real_errors = dup(STDERR_FILENO);
    dup2(ends[1], STDERR_FILENO);
    return close(ends[1]);
}

static int release(void **state) {
    (void)state;
    dup2(real_errors, STDERR_FILENO);
    close(real_errors);
    return fclose(logged);
}

/// Without its time.
static const char *next_line(void) {
    static char line[2048];
    assert_non_null(fgets(line, sizeof line, logged));
    assert_int_equal(line[10], 'T');
    return line + strlen("2030-01-02T03:04:05Z ");
}

static void a_level_leaves_out_what_is_below_it(void **state) {
    (void)state;
    Error error;
    assert_false(log_set_level("loud", &error));
    assert_non_null(strstr(error.message, "debug, info, warning or error"));
    assert_true(log_set_level("warning", &error));
    log_info("left out");
    log_warning("one\n\x1b[2Jline");
    log_always("kept");
    assert_string_equal(next_line(), "warning: one??[2Jline\n");
    assert_string_equal(next_line(), "info: kept\n");
}

static void a_blocked_output_holds_up_nobody_and_every_line_is_accounted_for(void **state) {
    (void)state;
    enum { LINES = 4000 };
    log_start_writer();
    for (int i = 0; i < LINES; i++) log_error("%0900d", i);
    log_flush();
    unsigned long kept = 0, dropped = 0;
    while (kept + dropped < LINES) {
        const char *line = next_line();
        if (strstr(line, "lines were dropped"))
            dropped += strtoul(line + strlen("warning: "), NULL, 10);
        else
            kept++;
    }
    assert_at_least(dropped, 1);
    assert_int_equal(kept + dropped, LINES);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(a_level_leaves_out_what_is_below_it, capture, release),
        cmocka_unit_test_setup_teardown(
            a_blocked_output_holds_up_nobody_and_every_line_is_accounted_for, capture, release),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
