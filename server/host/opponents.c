#include "server/host/opponents.h"

#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>

#include "common/base/log.h"
#include "common/system/child.h"

#define PROGRAM "topple-bots"

bool opponents_check_count(int64_t count, int64_t max_players, Error *error) {
    if (count < max_players) return true;
    return error_fail(error, "that leaves no place for a person; use at most %d, or raise %s",
                      (int)max_players - 1, "--max-players");
}

bool opponents_check_program(Error *error) {
    char path[PATH_MAX];
    return child_find_beside_us(PROGRAM, path, error);
}

static bool start(pid_t *id, uint32_t number, const Address *server, const Password *password,
                  Error *error) {
    char address[sizeof server->host + 8], seed[24];
    snprintf(address, sizeof address, "%s:%u",
             strcmp(server->host, "0.0.0.0") == 0 ? "127.0.0.1" : server->host, server->port);
    snprintf(seed, sizeof seed, "--seed=%u", number);
    const char *arguments[] = {PROGRAM,          address, "--opponents", "--count=1",
                               "--duration=1e8", seed,    NULL};

    char setting[sizeof PASSWORD_VARIABLE + sizeof password->text];
    snprintf(setting, sizeof setting, PASSWORD_VARIABLE "%s%s", password->text[0] ? "=" : "",
             password->text);
    const char *settings[] = {setting, ADMIN_PASSWORD_VARIABLE, NULL};

    Child child;
    ChildPlan plan = {arguments, settings, NO_STREAM, .is_killed_with_us = true};
    if (!child_start(&child, &plan, error)) return false;
    child_close(&child);
    *id = child.id;
    return true;
}

bool opponents_set_count(Opponents *opponents, uint32_t count, const Address *server,
                         const Password *password, Error *error) {
    opponents_update(opponents);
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

void opponents_update(Opponents *opponents) {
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
