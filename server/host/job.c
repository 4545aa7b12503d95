#include "server/host/job.h"

#include "common/base/thread.h"
#include "common/system/clock.h"

static void *work(void *argument) {
    BackgroundJob *job = argument;
    job->has_succeeded = job->run(job->data, &job->error);
    return NULL;
}

bool job_start(BackgroundJob *job, bool (*run)(void *data, Error *error), void *data) {
    *job = (BackgroundJob){.run = run, .data = data};
    job->has_thread = thread_start(&job->thread, work, job);
    return job->has_thread || error_fail(&job->error, "cannot start a thread; try again");
}

bool job_wait(BackgroundJob *job, Nanoseconds timeout) {
    if (!job->has_thread) return true;
    Nanoseconds end = clock_now() + timeout;
    struct timespec deadline = {end / SECOND, end % SECOND};
    job->has_thread = pthread_clockjoin_np(job->thread, NULL, CLOCK_MONOTONIC, &deadline) != 0;
    return !job->has_thread;
}
