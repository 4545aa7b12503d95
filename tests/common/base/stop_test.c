#include <signal.h>

#include "common/base/stop.h"
#include "tests/support/test.h"

static void sigterm_asks_for_a_stop_and_a_closed_pipe_does_not(void **state) {
    (void)state;
    stop_catch_signals();
    raise(SIGPIPE);
    assert_false(stop_is_requested());
    raise(SIGTERM);
    assert_true(stop_is_requested());
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sigterm_asks_for_a_stop_and_a_closed_pipe_does_not),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
