// Runs seeds side by side, and hands back their outcomes in order. Each has a process of its own,
// since the check of memory measures a whole heap. The first that fails stops the others.
#pragma once

#include <stdatomic.h>
#include <stdio.h>

#include "tests/soak/soak.h"

enum { MAX_JOBS = 256 };

typedef struct {
    uint64_t seed;
    _Atomic uint64_t ticks;  // so far
    FILE *rows;              // of its series, in a file of their own
    bool has_result;
    SoakResult result;
    ExitStatus status;  // a violation is no failure here
    Error error;
} Outcome;

/// Called in the seed's process, to fill in `outcome`. It returns early once stop_is_requested.
typedef void PlaySeed(void *context, Outcome *outcome);

typedef struct {
    uint64_t first_seed, seeds;
    int count;  // at once; at most MAX_JOBS
    PlaySeed *play;
    void *context;
} JobsConfig;

typedef struct Jobs Jobs;

/// Call it after stop_catch_signals, in a program with one thread. A failure gives NULL.
Jobs *jobs_create(JobsConfig config, Error *error);

/// True once every process has ended and every outcome has been taken.
bool jobs_are_over(const Jobs *jobs);

/// Gives the next outcome, which lasts until the next call, or NULL after a short wait. Only the
/// first to fail keeps its status.
const Outcome *jobs_take(Jobs *jobs);

/// Of the seeds whose outcomes are still to be taken.
uint64_t jobs_ticks(const Jobs *jobs);

/// Starts no more seeds, and asks those that run to end.
void jobs_stop(Jobs *jobs);

void jobs_destroy(Jobs *jobs);
