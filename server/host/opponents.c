#include "server/host/opponents.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "common/base/log.h"

#define PROGRAM "topple-bots"

bool opponents_check_count(int64_t count, int64_t max_players, Error *error) {
    if (count < max_players) return true;
    return error_fail(error, "that leaves no place for a person; use at most %d, or raise %s",
                      (int)max_players - 1, "--max-players");
}

static bool find_program(char path[PATH_MAX], Error *error) {
    ssize_t length = readlink("/proc/self/exe", path, PATH_MAX - sizeof PROGRAM);
    char *slash = length > 0 ? memrchr(path, '/', (size_t)length) : NULL;
    if (!slash)
        return error_fail(error, "cannot find this program's folder (%s); start %s yourself",
                          strerror(errno), PROGRAM);
    memcpy(slash + 1, PROGRAM, sizeof PROGRAM);
    if (access(path, X_OK) == 0) return true;
    return error_fail(error, "cannot run %s: %s; it must be built and kept beside topple-server",
                      path, strerror(errno));
}

bool opponents_check_program(Error *error) {
    char path[PATH_MAX];
    return find_program(path, error);
}

/// After a fork among threads, so it allocates nothing and takes no lock.
static _Noreturn void become(char *const *arguments, char *const *environment, pid_t parent) {
    signal(SIGTERM, SIG_DFL);
    prctl(PR_SET_PDEATHSIG, SIGKILL);                    // there is nobody left to say goodbye to
    if (getppid() != parent) _exit(EXIT_STATUS_FAILED);  // it ended before we could ask
    setpgid(0, 0);                                       // Ctrl-C is for the server
    int nowhere = open("/dev/null", O_RDWR | O_CLOEXEC);
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++) dup2(nowhere, stream);
    closefrom(STDERR_FILENO + 1);
    execve(arguments[0], arguments, environment);
    _exit(127);
}

static bool start(pid_t *id, uint32_t number, const Address *server, const Password *password,
                  Error *error) {
    char path[PATH_MAX], address[sizeof server->host + 8], seed[24];
    if (!find_program(path, error)) return false;
    snprintf(address, sizeof address, "%s:%u",
             strcmp(server->host, "0.0.0.0") == 0 ? "127.0.0.1" : server->host, server->port);
    snprintf(seed, sizeof seed, "--seed=%u", number);
    const char *arguments[] = {path, address, "--opponents", "--count=1", "--duration=1e8",
                               seed, NULL};

    char setting[sizeof PASSWORD_VARIABLE + sizeof password->text];
    snprintf(setting, sizeof setting, PASSWORD_VARIABLE "=%s", password->text);
    ARRAY(char *) environment = {0};
    for (char **each = environ; *each; each++)
        if (strncmp(*each, PASSWORD_VARIABLE "=", sizeof PASSWORD_VARIABLE) != 0
            && strncmp(*each, ADMIN_PASSWORD_VARIABLE "=", sizeof ADMIN_PASSWORD_VARIABLE) != 0)
            array_push(&environment, *each);
    if (password->text[0]) array_push(&environment, setting);
    array_push(&environment, NULL);

    pid_t parent = getpid(), child = fork();
    if (child == 0) become((char *const *)arguments, environment.items, parent);
    if (child < 0) error_set(error, "cannot start %s: %s", path, strerror(errno));
    array_free(&environment);
    *id = child > 0 ? child : 0;
    return child > 0;
}

bool opponents_set_count(Opponents *opponents, uint32_t count, const Address *server,
                         const Password *password, Error *error) {
    opponents_attend(opponents);
    for (uint32_t i = 0; i < MAX_OPPONENTS; i++) {
        pid_t *id = &opponents->ids[i];
        if (i < count && *id == 0 && !start(id, i, server, password, error)) return false;
        if (i < count || *id == 0) continue;
        kill(*id, SIGTERM);
        array_push(&opponents->leaving, *id);
        *id = 0;
    }
    return true;
}

uint32_t opponents_count(const Opponents *opponents) {
    uint32_t count = 0;
    for (size_t i = 0; i < MAX_OPPONENTS; i++) count += opponents->ids[i] != 0;
    return count;
}

void opponents_attend(Opponents *opponents) {
    for (uint32_t i = 0; i < MAX_OPPONENTS; i++) {
        int status = 0;
        if (opponents->ids[i] == 0 || waitpid(opponents->ids[i], &status, WNOHANG) == 0) continue;
        opponents->ids[i] = 0;
        log_warning("bot %u has ended with %s %d; the command bots brings it back", i + 1,
                    WIFEXITED(status) ? "status" : "signal",
                    WIFEXITED(status) ? WEXITSTATUS(status) : WTERMSIG(status));
    }
    size_t kept = 0;
    for (size_t i = 0; i < opponents->leaving.count; i++) {
        pid_t id = opponents->leaving.items[i];
        if (waitpid(id, NULL, WNOHANG) != 0) continue;
        kill(id, SIGTERM);  // again, since one that had only just been forked may have missed it
        opponents->leaving.items[kept++] = id;
    }
    opponents->leaving.count = kept;
}

void opponents_destroy(Opponents *opponents) {
    for (uint32_t i = 0; i < MAX_OPPONENTS; i++)
        if (opponents->ids[i]) array_push(&opponents->leaving, opponents->ids[i]);
    for (size_t i = 0; i < opponents->leaving.count; i++)
        kill(opponents->leaving.items[i], SIGKILL);
    for (size_t i = 0; i < opponents->leaving.count; i++)
        waitpid(opponents->leaving.items[i], NULL, 0);
    array_free(&opponents->leaving);
    *opponents = (Opponents){0};
}
