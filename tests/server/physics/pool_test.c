// The threads that share a step's work.

#include <stdatomic.h>
#include <time.h>

#include "server/physics/pool.h"
#include "tests/server/physics/rig.h"

enum { MOST_ITEMS = 1000 };

typedef struct {
    int runs[MOST_ITEMS];
    int threads;
    atomic_int busy[TP_MAX_THREADS], clashes, arrived;
} Tally;

static void nap(long milliseconds) {
    nanosleep(&(struct timespec){.tv_nsec = milliseconds * 1000000}, NULL);
}

static void count_run(void *context, size_t item, int thread) {
    Tally *tally = context;
    if (thread < 0 || thread >= tally->threads || tally->busy[thread]++ != 0) {
        tally->clashes++;
        return;
    }
    tally->runs[item]++;
    tally->busy[thread]--;
}

static void each_item_runs_once_under_a_thread_number_that_no_other_has(Rig *rig) {
    while (rig_next(rig)) {
        int threads = (int)choose(rig, "threads", 1, 2, 3, 8, TP_MAX_THREADS);
        Pool *pool = pool_create(threads);
        for (int job = 0; job < 300; job++) {
            Tally tally = {.threads = threads};
            size_t items = random_below(&rig->random, job % 2 ? 4 : MOST_ITEMS);
            pool_run(pool, items, count_run, &tally);
            assert_int_equal(tally.clashes, 0);
            for (size_t i = 0; i < MOST_ITEMS; i++) assert_int_equal(tally.runs[i], i < items);
        }
        pool_destroy(pool);
    }
}

/// Waits, for up to half a minute, until every thread has taken an item. Workers then dawdle.
static void wait_for_the_rest(void *context, size_t item, int thread) {
    Tally *tally = context;
    tally->arrived++;
    for (int i = 0; i < 30000 && tally->arrived < tally->threads; i++) nap(1);
    if (thread != 0) nap(20);
    tally->runs[item] = tally->arrived;
}

static void idle_workers_wake_for_a_job_and_the_caller_waits_for_them(Rig *rig) {
    while (rig_next(rig)) {
        int threads = (int)choose(rig, "threads", 2, 4);
        Pool *pool = pool_create(threads);
        for (int job = 0; job < 3; job++) {
            Tally tally = {.threads = threads};
            nap(30);
            pool_run(pool, (size_t)threads, wait_for_the_rest, &tally);
            for (int i = 0; i < threads; i++) assert_int_equal(tally.runs[i], threads);
        }
        pool_destroy(pool);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        rig_test(each_item_runs_once_under_a_thread_number_that_no_other_has),
        rig_test(idle_workers_wake_for_a_job_and_the_caller_waits_for_them),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
