#include "tests/soak/jobs.h"

#include <errno.h>
#include <inttypes.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "common/base/stop.h"
#include "common/system/clock.h"

#define POLL_INTERVAL (10 * MILLISECOND)

/// How far the seeds may run ahead of a slow one. Each holds a file open.
enum { WINDOW = 2 * MAX_JOBS };

/// It is in memory that all the processes share, where each writes only its own outcome.
struct Jobs {
    JobsConfig config;
    uint64_t taken, started;  // seeds; the nth has place n % WINDOW
    int running;
    bool is_stopping;
    pid_t ids[WINDOW];  // 0 once it has ended
    Outcome outcomes[WINDOW];
};

Jobs *jobs_create(JobsConfig config, Error *error) {
    Jobs *jobs =
        mmap(NULL, sizeof *jobs, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (jobs == MAP_FAILED) {
        error_set(error, "--jobs: cannot share memory: %s; run one job", strerror(errno));
        return NULL;
    }
    jobs->config = config;
    signal(SIGCHLD, SIG_DFL);  // if it came to us ignored, no child could be waited for
    return jobs;
}

static void signal_all(const Jobs *jobs) {
    for (size_t i = 0; i < WINDOW; i++)
        if (jobs->ids[i]) kill(jobs->ids[i], SIGTERM);
}

void jobs_stop(Jobs *jobs) {
    jobs->is_stopping = true;
    signal_all(jobs);
}

static void close_rows(Outcome *outcome) {
    if (outcome->rows) fclose(outcome->rows);
    outcome->rows = NULL;
}

static void start_seed(Jobs *jobs) {
    size_t place = jobs->started % WINDOW;
    Outcome *outcome = &jobs->outcomes[place];
    *outcome = (Outcome){.seed = jobs->config.first_seed + jobs->started++};
    int rows = memfd_create("rows", MFD_CLOEXEC);
    outcome->rows = rows < 0 ? NULL : fdopen(rows, "w+");
    fflush(NULL);  // or a child that calls exit would write it again
    pid_t parent = getpid(), id = outcome->rows ? fork() : -1;
    if (id == 0) {
        prctl(PR_SET_PDEATHSIG, SIGTERM);
        if (getppid() == parent) jobs->config.play(jobs->config.context, outcome);
        _exit(EXIT_STATUS_OK);
    }
    if (id > 0) {
        jobs->ids[place] = id;
        jobs->running++;
        return;
    }
    outcome->status = EXIT_STATUS_FAILED;
    error_set(&outcome->error, "cannot start seed %" PRIu64 ": %s; lower --jobs", outcome->seed,
              strerror(errno));
    jobs_stop(jobs);
}

static void note_end(Jobs *jobs, size_t place, int status) {
    Outcome *outcome = &jobs->outcomes[place];
    jobs->ids[place] = 0;
    jobs->running--;
    if (status != 0) {
        outcome->has_result = false;
        outcome->status = EXIT_STATUS_FAILED;
        error_set(&outcome->error, "seed %" PRIu64 " ended with %s %d; run it alone to see why",
                  outcome->seed, WIFEXITED(status) ? "status" : "signal",
                  WIFEXITED(status) ? WEXITSTATUS(status) : WTERMSIG(status));
    }
    if (jobs->is_stopping)
        outcome->status = EXIT_STATUS_OK;
    else if (outcome->status != EXIT_STATUS_OK || outcome->result.findings.count > 0)
        jobs_stop(jobs);
}

static bool has_more_to_start(const Jobs *jobs) {
    return !jobs->is_stopping && jobs->started < jobs->config.seeds;
}

bool jobs_are_over(const Jobs *jobs) {
    return jobs->taken == jobs->started && !has_more_to_start(jobs);
}

const Outcome *jobs_take(Jobs *jobs) {
    if (jobs->taken > 0) close_rows(&jobs->outcomes[(jobs->taken - 1) % WINDOW]);
    if (stop_is_requested()) signal_all(jobs);
    int status;
    for (size_t i = 0; i < WINDOW; i++)
        if (jobs->ids[i] && waitpid(jobs->ids[i], &status, WNOHANG) > 0) note_end(jobs, i, status);
    // One place stays free for the outcome that was taken last.
    while (has_more_to_start(jobs) && jobs->running < jobs->config.count
           && jobs->started - jobs->taken < WINDOW - 1)
        start_seed(jobs);

    if (jobs->taken < jobs->started && !jobs->ids[jobs->taken % WINDOW])
        return &jobs->outcomes[jobs->taken++ % WINDOW];
    clock_sleep_until(clock_now() + POLL_INTERVAL);
    return NULL;
}

uint64_t jobs_ticks(const Jobs *jobs) {
    uint64_t ticks = 0;
    for (uint64_t i = jobs->taken; i < jobs->started; i++)
        ticks += jobs->outcomes[i % WINDOW].ticks;
    return ticks;
}

void jobs_destroy(Jobs *jobs) {
    if (jobs->taken > 0) close_rows(&jobs->outcomes[(jobs->taken - 1) % WINDOW]);
    munmap(jobs, sizeof *jobs);
}
