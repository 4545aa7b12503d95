#include "client/app/child.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "common/io/clock.h"

#define PATIENCE 5000000000  // ns for a child to end by itself
#define POLL_PERIOD 5000000  // ns

static _Noreturn void become(const char *const *arguments, pid_t parent, int errors) {
    signal(SIGTERM, SIG_DFL);
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    if (getppid() != parent) _exit(EXIT_STATUS_FAILED);  // it ended before we could ask

    setpgid(0, 0);  // Ctrl+C is for the parent, which then ends us in its own time
    dup2(errors, STDERR_FILENO);
    int nowhere = open("/dev/null", O_RDWR | O_CLOEXEC);
    dup2(nowhere, STDIN_FILENO);
    dup2(nowhere, STDOUT_FILENO);
    execv(arguments[0], (char *const *)arguments);
    dprintf(STDERR_FILENO, "cannot run %s: %s; it must be built and kept beside %s\n", arguments[0],
            strerror(errno), program_invocation_short_name);
    _exit(127);
}

bool child_start(Child *child, const char *const *arguments, Error *error) {
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return error_fail(error, "cannot start %s: %s", arguments[0], strerror(errno));

    pid_t parent = getpid();
    child->errors = fdopen(ends[0], "r");
    child->id = child->errors ? fork() : -1;
    if (child->id == 0) become(arguments, parent, ends[1]);
    if (child->id < 0) {
        error_set(error, "cannot start %s: %s", arguments[0], strerror(errno));
        (void)(child->errors ? fclose(child->errors) : close(ends[0]));
    }
    close(ends[1]);
    return child->id > 0;
}

int child_stop(const Child *child) {
    kill(child->id, SIGTERM);
    int status = 0;
    Nanoseconds deadline = clock_now() + PATIENCE;
    while (waitpid(child->id, &status, WNOHANG) == 0) {
        if (clock_now() > deadline) kill(child->id, SIGKILL);
        clock_sleep_until(clock_now() + POLL_PERIOD);
    }
    return status;
}
