// One run of the soak: a server, its players and a faulty network, on simulated time. The seed
// decides everything. Storms of faults alternate with calms, at whose ends all must agree.
#pragma once

#include "server/lab/lab.h"
#include "tests/soak/crowd.h"
#include "tests/soak/evidence.h"
#include "tests/soak/views.h"

typedef struct {
    const SceneText *scene;
    uint32_t players;  // at most MAX_PLAYERS
    uint64_t ticks, seed;
    int threads;
    const char *recordings;  // a folder, or NULL to record nothing
    bool uses_lab;
} SoakConfig;

typedef struct {
    uint64_t resets, shots_fired, calms, poses_compared, members_compared, lab_requests;
    uint64_t first_heap, last_heap, peak_heap;  // bytes at the ends of calms
} SoakCounts;

/// A guest's view may be broken where the world has been healed, until it is sent that world anew
/// or a calm has passed.
typedef struct {
    uint32_t world_number;  // its session's, at the last tick
    bool may_be_stale;
} Healing;

/// Others read these fields between ticks.
typedef struct {
    SoakConfig config;
    Scene scene;
    Random random;
    Nanoseconds now;
    uint64_t calm_ticks;                   // of every round
    uint64_t calm_at, judge_at, reset_at;  // ticks of the run, in the present round
    uint16_t first_counter;

    Game game;
    Lab lab;
    Sessions *sessions;
    Admission *admission;
    GameCommands commands;
    Outbox outbox;
    Crowd crowd;

    Findings findings;  // its `tick` is how many have run
    WorldWatch watch;
    Attendance attendance;
    Healing healing[MAX_PLAYERS];  // by guest
    size_t heap_before, heap_level;
    Evidence evidence;
    SoakCounts counts;
} Soak;

typedef struct {
    Findings findings;
    uint64_t hash;  // of the last world
    SoakCounts counts;
    CrowdCounts crowd;
    char recording[PATH_MAX];  // empty when none was kept
} SoakResult;

/// Borrows what `config` points to. A failure gives NULL, and is bad input.
Soak *soak_create(SoakConfig config, Error *error);

/// True once every tick has run, or after the first with a violation.
bool soak_is_over(const Soak *soak);

void soak_tick(Soak *soak);

/// Bytes of heap that the server and the clients hold.
size_t soak_heap(const Soak *soak);

/// Frees the soak, at any tick, and checks that its memory has come back.
void soak_finish(Soak *soak, SoakResult *result);
