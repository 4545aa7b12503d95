#include "common/system/child.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "common/base/array.h"
#include "common/base/stop.h"
#include "common/system/clock.h"

#define PATIENCE (5 * SECOND)  // for a child to end by itself

enum { POLL_MS = 20 };

typedef ARRAY(const char *) Environment;

bool child_find_beside_us(const char *name, char path[PATH_MAX], Error *error) {
    ssize_t length = readlink("/proc/self/exe", path, PATH_MAX - strlen(name) - 1);
    char *slash = length > 0 ? memrchr(path, '/', (size_t)length) : NULL;
    if (!slash)
        return error_fail(error, "cannot find this program's folder (%s); start %s yourself",
                          strerror(errno), name);
    memcpy(slash + 1, name, strlen(name) + 1);
    return access(path, X_OK) == 0
           || error_fail(error, "cannot run %s: %s; build, install or unpack it beside %s", path,
                         strerror(errno), program_invocation_short_name);
}

bool child_find(const char *name, char path[PATH_MAX]) {
    const char *folders = getenv("PATH");
    if (!folders) folders = "/usr/local/bin:/usr/bin:/bin";
    for (const char *at = folders; *at; at += strspn(at, ":")) {
        int length = (int)strcspn(at, ":");
        struct stat status;
        if (length > 0 && snprintf(path, PATH_MAX, "%.*s/%s", length, at, name) < PATH_MAX
            && stat(path, &status) == 0 && S_ISREG(status.st_mode) && access(path, X_OK) == 0)
            return true;
        at += length;
    }
    return false;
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
static void leave_parent(pid_t parent, int pipe, const ChildPlan *plan, int channel) {
    signal(SIGTERM, SIG_DFL);
    prctl(PR_SET_PDEATHSIG, plan->is_killed_with_us ? SIGKILL : SIGTERM);
    if (getppid() != parent) _exit(EXIT_STATUS_FAILED);  // it ended before we could ask

    setpgid(0, 0);  // Ctrl+C is for the parent, which then ends us in its own time
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    int others = plan->has_channel ? channel : open("/dev/null", O_RDWR | O_CLOEXEC);
    for (int each = STDIN_FILENO; each <= STDERR_FILENO; each++)
        dup2(each == plan->stream ? pipe : others, each);
    if (plan->has_input) dup2(channel, STDIN_FILENO);
    closefrom(STDERR_FILENO + 1);  // our sockets, and the drivers' files
}

static void close_pair(const int ends[2]) {
    for (int i = 0; i < 2; i++)
        if (ends[i] >= 0) close(ends[i]);
}

// Beside a channel the lines go to a file in memory, since a pipe that nobody reads would fill.
static bool open_ends(const ChildPlan *plan, int lines[2], int channel[2]) {
    if ((plan->has_channel || plan->has_input)
        && socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, channel) != 0)
        return false;
    if (!plan->has_channel) return pipe2(lines, O_CLOEXEC) == 0;
    lines[0] = memfd_create("lines", MFD_CLOEXEC);
    lines[1] = lines[0] < 0 ? -1 : fcntl(lines[0], F_DUPFD_CLOEXEC, 0);
    return lines[1] >= 0;
}

bool child_start(Child *child, const ChildPlan *plan, Error *error) {
    char beside_us[PATH_MAX];
    const char *path = plan->path ? plan->path : beside_us;
    if (!plan->path && !child_find_beside_us(plan->arguments[0], beside_us, error)) return false;

    int lines[2] = {-1, -1}, channel[2] = {-1, -1};
    Environment environment = environment_with(plan->settings);
    pid_t parent = getpid(), id = open_ends(plan, lines, channel) ? fork() : -1;
    if (id == 0) {
        leave_parent(parent, lines[1], plan, channel[1]);
        execve(path, (char *const *)plan->arguments, (char *const *)environment.items);
        _exit(127);
    }
    *child = (Child){.id = id, .pipe = lines[0], .channel = channel[0]};
    if (id < 0) {
        error_set(error, "cannot start %s: %s", path, strerror(errno));
        child_close(child);
    }
    close_pair((int[]){lines[1], channel[1]});
    array_free(&environment);
    return id > 0;
}

// The rest of a line that has begun is taken if it is there, so that giving up cuts none in two.
static bool wait_for_bytes(const Child *child, bool has_begun, const atomic_bool *gives_up) {
    struct pollfd ready = {.fd = child->pipe, .events = POLLIN};
    while (!gives_up || !*gives_up)
        if (poll(&ready, 1, POLL_MS) > 0) return true;
    return has_begun && poll(&ready, 1, 0) > 0;
}

// Byte by byte, since a log is short and a buffer would hide lines from poll.
bool child_read_line(Child *child, const atomic_bool *gives_up) {
    size_t length = 0;
    for (char byte; length < sizeof child->line - 1; child->line[length++] = byte) {
        bool has_byte =
            wait_for_bytes(child, length > 0, gives_up) && read(child->pipe, &byte, 1) == 1;
        if (!has_byte && length == 0) return false;
        if (!has_byte || byte == '\n') break;
    }
    child->line[length] = '\0';
    return true;
}

static bool has_given_up(const atomic_bool *gives_up) {
    return stop_is_requested() || (gives_up && *gives_up);
}

static bool move_bytes(const Child *child, short way, char *bytes, size_t size,
                       const atomic_bool *gives_up) {
    while (size > 0 && !has_given_up(gives_up)) {
        if (poll(&(struct pollfd){.fd = child->channel, .events = way}, 1, POLL_MS) <= 0) continue;
        ssize_t moved = way == POLLOUT
                            ? send(child->channel, bytes, size, MSG_DONTWAIT | MSG_NOSIGNAL)
                            : recv(child->channel, bytes, size, MSG_DONTWAIT);
        if (moved < 0 && (errno == EAGAIN || errno == EINTR)) continue;
        if (moved <= 0) break;
        bytes += moved;
        size -= (size_t)moved;
    }
    return size == 0;
}

bool child_send(const Child *child, const void *bytes, size_t size, const atomic_bool *gives_up) {
    return move_bytes(child, POLLOUT, (char *)bytes, size, gives_up);
}

bool child_receive(const Child *child, void *bytes, size_t size, const atomic_bool *gives_up) {
    return move_bytes(child, POLLIN, bytes, size, gives_up);
}

static int wait_for_end(const Child *child, Nanoseconds deadline, const atomic_bool *gives_up) {
    int status = 0;
    while (waitpid(child->id, &status, WNOHANG) == 0) {
        if (deadline > 0 ? clock_now() > deadline : has_given_up(gives_up))
            kill(child->id, SIGKILL);
        clock_sleep_until(clock_now() + 5 * MILLISECOND);
    }
    if (child->channel >= 0) lseek(child->pipe, 0, SEEK_SET);
    return status;
}

int child_finish(const Child *child, const atomic_bool *gives_up) {
    shutdown(child->channel, SHUT_RDWR);
    return wait_for_end(child, 0, gives_up);
}

int child_stop(const Child *child) {
    kill(child->id, SIGTERM);
    return wait_for_end(child, clock_now() + PATIENCE, NULL);
}

void child_kill(const Child *child) {
    kill(child->id, SIGKILL);
    wait_for_end(child, 0, NULL);
}

void child_close(const Child *child) {
    close_pair((int[]){child->pipe, child->channel});
}
