#include "server/host/agones/agones.h"

#include <jansson.h>
#include <semaphore.h>
#include <string.h>

#include "common/base/log.h"
#include "common/base/memory.h"
#include "common/base/thread.h"
#include "common/system/clock.h"
#include "server/host/agones/sidecar.h"

#define REPORT_INTERVAL SECOND  // Agones expects health every 5 s by default
#define REQUEST_TIMEOUT (5 * SECOND)
#define SHUTDOWN_TIMEOUT SECOND
#define FIRST_PLAYER_TIMEOUT (300 * SECOND)  // after a matchmaker has allocated the server
#define NEVER INT64_MAX

typedef enum { GAME_SERVER, READY, HEALTH, ALLOCATE, COUNTER, SHUTDOWN, CALL_COUNT } Call;

#define CHECK_SIDECAR "check that the sidecar runs on " AGONES_PORT_VARIABLE

static const struct {
    const char *method, *path, *advice;
} CALLS[CALL_COUNT] = {
    [GAME_SERVER] = {"GET", "/gameserver", CHECK_SIDECAR},
    [READY] = {"POST", "/ready", CHECK_SIDECAR},
    [HEALTH] = {"POST", "/health", CHECK_SIDECAR},
    [ALLOCATE] = {"POST", "/allocate", CHECK_SIDECAR},
    [COUNTER] = {"PATCH", "/v1beta1/counters/players",
                 "check that the GameServer has a counter named players"},
    [SHUTDOWN] = {"POST", "/shutdown", CHECK_SIDECAR},
};

typedef struct {
    uint16_t count, capacity;
} Counter;

struct Agones {
    pthread_t thread;
    sem_t news;
    _Atomic Counter players;
    atomic_bool has_ticked;  // since the last health ping
    atomic_bool is_used, is_allocated, is_stopping;

    // For the tick alone.
    Nanoseconds grace, stops_at;

    // For the thread alone.
    Sidecar *sidecar;
    Counter reported;
    bool is_ready, is_failing[CALL_COUNT];
};

static bool counters_differ(Counter a, Counter b) {
    return a.count != b.count || a.capacity != b.capacity;
}

// ---- The thread ----

/// Logs only the first of a run of failures.
static const char *call(Agones *agones, Call which, const char *body) {
    bool is_last = which == SHUTDOWN;
    if (agones->is_stopping && !is_last) return NULL;
    SidecarRequest request = {CALLS[which].method, CALLS[which].path, body,
                              is_last ? SHUTDOWN_TIMEOUT : REQUEST_TIMEOUT,
                              is_last ? NULL : &agones->is_stopping};
    Error error;
    const char *reply = sidecar_ask(agones->sidecar, request, &error);
    if (!reply && !agones->is_failing[which] && (is_last || !agones->is_stopping))
        log_warning("Agones: %s; %s", error.message, CALLS[which].advice);
    agones->is_failing[which] = !reply;
    return reply;
}

static bool has_matchmaker_allocated(Agones *agones) {
    const char *reply = call(agones, GAME_SERVER, NULL), *state = "";
    json_t *game_server = reply ? json_loads(reply, 0, NULL) : NULL;
    json_unpack(game_server, "{s:{s:s}}", "status", "state", &state);
    bool is_allocated = strcmp(state, "Allocated") == 0;
    json_decref(game_server);
    return is_allocated;
}

static void report_players(Agones *agones) {
    Counter players = agones->players;
    char body[64];
    snprintf(body, sizeof body, "{\"count\": \"%u\", \"capacity\": \"%u\"}", players.count,
             players.capacity);
    if (counters_differ(players, agones->reported) && call(agones, COUNTER, body))
        agones->reported = players;
}

static void report(Agones *agones) {
    // A call whose reply was lost may still have worked, and a second would undo an allocation.
    if (!agones->is_ready) {
        bool was_heard = agones->is_failing[READY] && has_matchmaker_allocated(agones);
        if (!was_heard && !call(agones, READY, "{}")) return;
        agones->is_ready = true;
        log_info("Agones: ready");
    }
    if (atomic_exchange(&agones->has_ticked, false)) call(agones, HEALTH, "{}");
    if (!agones->is_allocated
        && (agones->is_used ? call(agones, ALLOCATE, "{}") != NULL
                            : has_matchmaker_allocated(agones))) {
        agones->is_allocated = true;
        log_info("Agones: allocated");
    }
    report_players(agones);
}

static void *keep_reporting(void *argument) {
    Agones *agones = argument;
    while (sem_wait(&agones->news) != 0) continue;
    if (!agones->has_ticked) return NULL;  // the start failed, which Agones should see as a failure
    while (!agones->is_stopping) {
        report(agones);
        Nanoseconds due = clock_now() + REPORT_INTERVAL;
        sem_clockwait(&agones->news, CLOCK_MONOTONIC,
                      &(struct timespec){due / SECOND, due % SECOND});
        while (sem_trywait(&agones->news) == 0) continue;
    }
    call(agones, SHUTDOWN, "{}");
    return NULL;
}

// ---- The host's side ----

bool agones_read_port(uint16_t *port, Error *error) {
    const char *text = getenv(AGONES_PORT_VARIABLE);
    if (!text || !text[0]) return true;
    unsigned long number = strtoul(text, NULL, 10);
    if (text[strspn(text, "0123456789")] || number < 1 || number > UINT16_MAX)
        return error_fail(error,
                          AGONES_PORT_VARIABLE ": \"%.80s\" is not a port from 1 to 65535; give "
                                               "the sidecar's, or unset it to run without Agones",
                          text);
    *port = (uint16_t)number;
    return true;
}

static void destroy(Agones *agones) {
    sem_destroy(&agones->news);
    sidecar_close(agones->sidecar);
    free(agones);
}

Agones *agones_start(AgonesConfig config, Error *error) {
    Sidecar *sidecar = sidecar_open(config.port, error);
    if (!sidecar) return NULL;
    Agones *agones = memory_allocate(1, sizeof *agones);
    agones->sidecar = sidecar;
    agones->grace = time_from_seconds(config.grace);
    agones->stops_at = NEVER;
    sem_init(&agones->news, 0, 0);
    if (thread_start(&agones->thread, keep_reporting, agones)) return agones;
    error_set(error, "Agones: cannot start a thread; raise the limit on processes");
    destroy(agones);
    return NULL;
}

bool agones_tick(Agones *agones, uint32_t players, uint32_t capacity, Nanoseconds now) {
    agones->has_ticked = true;
    if (players > 0) {
        agones->is_used = true;
        agones->stops_at = now + agones->grace;
    } else if (agones->is_allocated && agones->stops_at == NEVER) {
        agones->stops_at = now + FIRST_PLAYER_TIMEOUT;
    }
    Counter counter = {(uint16_t)players, (uint16_t)capacity};
    if (counters_differ(atomic_exchange(&agones->players, counter), counter))
        sem_post(&agones->news);
    if (now <= agones->stops_at) return true;
    log_info("Agones: shutting down, since %s",
             agones->is_used ? "everyone has left" : "nobody has come");
    return false;
}

void agones_stop(Agones *agones) {
    if (!agones) return;
    agones->is_stopping = true;
    sem_post(&agones->news);
    pthread_join(agones->thread, NULL);
    log_flush();
    destroy(agones);
}
