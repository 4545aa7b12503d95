// A piece of work on a thread of its own, so that it holds up no tick.
#pragma once

#include <pthread.h>

#include "common/base/error.h"
#include "common/protocol/time.h"

#define JOB_NO_TIMEOUT (INT64_MAX / 2)

/// Read the last two fields once job_wait has returned true. Until then, neither the job nor its
/// data may move or be freed, even by a program that is ending.
typedef struct {
    bool (*run)(void *data, Error *error);
    void *data;
    pthread_t thread;
    bool has_thread;

    bool has_succeeded;
    Error error;
} BackgroundJob;

/// Returns false if there is no thread to be had. The job is then over, and has failed.
bool job_start(BackgroundJob *job, bool (*run)(void *data, Error *error), void *data);

/// Returns whether it is over, after `timeout` at most, which may be 0.
bool job_wait(BackgroundJob *job, Nanoseconds timeout);
