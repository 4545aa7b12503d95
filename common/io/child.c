#include "common/io/child.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "common/base/array.h"
#include "common/io/clock.h"

#define PATIENCE (5 * SECOND)  // for a child to end by itself

enum { POLL_MS = 20 };

typedef ARRAY(const char *) Environment;

static bool find_beside_us(const char *name, char path[PATH_MAX], Error *error) {
    ssize_t length = readlink("/proc/self/exe", path, PATH_MAX - strlen(name) - 1);
    char *slash = length > 0 ? memrchr(path, '/', (size_t)length) : NULL;
    if (!slash)
        return error_fail(error, "cannot find this program's folder (%s); start %s yourself",
                          strerror(errno), name);
    memcpy(slash + 1, name, strlen(name) + 1);
    return access(path, X_OK) == 0
           || error_fail(error, "cannot run %s: %s; it must be built and kept beside %s", path,
                         strerror(errno), program_invocation_short_name);
}

static bool is_overridden(const char *variable, const char *const *settings) {
    for (; settings && *settings; settings++) {
        size_t length = strcspn(*settings, "=");
        if (strncmp(variable, *settings, length) == 0 && variable[length] == '=') return true;
    }
    return false;
}

static Environment environment_with(const char *const *settings) {
    Environment environment = {0};
    for (char **variable = environ; *variable; variable++)
        if (!is_overridden(*variable, settings)) array_push(&environment, *variable);
    for (; settings && *settings; settings++)
        if (strchr(*settings, '=')) array_push(&environment, *settings);
    array_push(&environment, NULL);
    return environment;
}

// Other threads may have held any lock at the fork, so this makes only system calls.
static void leave_parent(pid_t parent, int pipe, int stream) {
    signal(SIGTERM, SIG_DFL);
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    if (getppid() != parent) _exit(EXIT_STATUS_FAILED);  // it ended before we could ask

    setpgid(0, 0);  // Ctrl+C is for the parent, which then ends us in its own time
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    int nowhere = open("/dev/null", O_RDWR | O_CLOEXEC);
    for (int each = STDIN_FILENO; each <= STDERR_FILENO; each++)
        dup2(each == stream ? pipe : nowhere, each);
    closefrom(STDERR_FILENO + 1);  // our sockets, and the drivers' files
}

bool child_start(Child *child, const ChildPlan *plan, Error *error) {
    char path[PATH_MAX];
    int ends[2];
    if (!find_beside_us(plan->arguments[0], path, error)) return false;
    if (pipe2(ends, O_CLOEXEC) != 0)
        return error_fail(error, "cannot start %s: %s", path, strerror(errno));

    Environment environment = environment_with(plan->settings);
    pid_t parent = getpid();
    *child = (Child){.id = fork(), .pipe = ends[0]};
    if (child->id == 0) {
        leave_parent(parent, ends[1], plan->stream);
        execve(path, (char *const *)plan->arguments, (char *const *)environment.items);
        _exit(127);
    }
    if (child->id < 0) {
        error_set(error, "cannot start %s: %s", path, strerror(errno));
        close(ends[0]);
    }
    close(ends[1]);
    array_free(&environment);
    return child->id > 0;
}

static bool wait_for_bytes(const Child *child, const atomic_bool *gives_up) {
    while (!gives_up || !*gives_up)
        if (poll(&(struct pollfd){.fd = child->pipe, .events = POLLIN}, 1, POLL_MS) > 0)
            return true;
    return false;
}

// Byte by byte, since a log is short and a buffer would hide lines from poll.
bool child_read_line(Child *child, const atomic_bool *gives_up) {
    size_t length = 0;
    for (char byte; length < sizeof child->line - 1; child->line[length++] = byte) {
        bool has_byte = wait_for_bytes(child, gives_up) && read(child->pipe, &byte, 1) == 1;
        if (!has_byte && length == 0) return false;
        if (!has_byte || byte == '\n') break;
    }
    child->line[length] = '\0';
    return true;
}

int child_stop(const Child *child) {
    kill(child->id, SIGTERM);
    int status = 0;
    Nanoseconds deadline = clock_now() + PATIENCE;
    while (waitpid(child->id, &status, WNOHANG) == 0) {
        if (clock_now() > deadline) kill(child->id, SIGKILL);
        clock_sleep_until(clock_now() + 5 * MILLISECOND);
    }
    return status;
}

void child_close(const Child *child) {
    close(child->pipe);
}
