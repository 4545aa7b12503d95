#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#include "common/base/stop.h"
#include "tests/support/test.h"

static bool hangup_stops(void (*inherited)(int)) {
    pid_t child = fork();
    if (child == 0) {
        signal(SIGHUP, inherited);
        stop_catch_signals();
        raise(SIGHUP);
        _exit(stop_is_requested());
    }
    int status = 0;
    assert_true(waitpid(child, &status, 0) == child && WIFEXITED(status));
    return WEXITSTATUS(status);
}

static void a_hangup_asks_for_a_stop_but_not_under_nohup(void **state) {
    (void)state;
    assert_true(hangup_stops(SIG_DFL));
    assert_false(hangup_stops(SIG_IGN));
}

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
        cmocka_unit_test(a_hangup_asks_for_a_stop_but_not_under_nohup),
        cmocka_unit_test(sigterm_asks_for_a_stop_and_a_closed_pipe_does_not),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
