#include "tests/bench/process.h"

#include <errno.h>
#include <malloc.h>
#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "common/io/clock.h"

/// `child` is 0 in the child.
static bool start_child(pid_t *child, Error *error) {
    // A child's peak memory starts from what this process holds now, or with posix_spawn from the
    // most that it has ever held. Hence the trimming, and fork.
    malloc_trim(0);
    fflush(NULL);
    pid_t parent = getpid();
    *child = fork();
    if (*child < 0) return error_fail(error, "cannot start a process: %s", strerror(errno));
    if (*child == 0 && (prctl(PR_SET_PDEATHSIG, SIGKILL) != 0 || getppid() != parent))
        _exit(EXIT_STATUS_FAILED);
    return true;
}

bool process_run(const char *const *arguments, FILE *out, Cost *cost, Error *error) {
    pid_t child;
    if (!start_child(&child, error)) return false;
    if (child == 0) {
        dup2(fileno(out), STDOUT_FILENO);
        setenv("TERM", "dumb", 1);  // so that it draws no progress while it is timed
        execv(arguments[0], (char *const *)arguments);
        error_set(error, "%s: cannot run this: %s", arguments[0], strerror(errno));
        _exit((int)error_report(error, EXIT_STATUS_FAILED));
    }

    Nanoseconds start = clock_now();
    int status;
    struct rusage usage;
    if (wait4(child, &status, 0, &usage) < 0)
        return error_fail(error, "%s: cannot wait for it: %s", arguments[0], strerror(errno));
    *cost = (Cost){time_to_seconds(clock_now() - start), (double)usage.ru_maxrss * 1024 / 1e6};
    if (WIFSIGNALED(status))
        return error_fail(error, "%s: ended by a signal: %s", arguments[0],
                          strsignal(WTERMSIG(status)));
    if (WEXITSTATUS(status) != 0)
        return error_fail(error, "%s: failed with status %d", arguments[0], WEXITSTATUS(status));
    return true;
}

bool process_start_spinner(pid_t *spinner, size_t cpu, Error *error) {
    if (!start_child(spinner, error)) return false;
    if (*spinner == 0)
        for (;;) continue;

    cpu_set_t one;
    CPU_ZERO(&one);
    CPU_SET(cpu, &one);
    if (sched_setaffinity(*spinner, sizeof one, &one) == 0) return true;
    error_set(error, "cannot hold a process to CPU %zu: %s", cpu, strerror(errno));
    process_stop(*spinner);
    return false;
}

void process_stop(pid_t process) {
    kill(process, SIGKILL);
    waitpid(process, NULL, 0);
}
