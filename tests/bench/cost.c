#include "tests/bench/cost.h"

#include <errno.h>
#include <malloc.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "common/system/clock.h"
#include "tests/process/spawn.h"

bool cost_measure(const char *const *arguments, FILE *out, Cost *cost, Error *error) {
    malloc_trim(0);  // a child's peak memory starts from what this process holds
    const char *no_progress[] = {"TERM=dumb", NULL};
    pid_t child = spawn(arguments, no_progress, fileno(out), STDERR_FILENO);
    if (child < 0) return error_fail(error, "cannot start a process: %s", strerror(errno));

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
