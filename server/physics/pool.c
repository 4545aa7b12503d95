#include "server/physics/pool.h"

#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdalign.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

#include <topple/physics.h>

#include "common/base/memory.h"

/// A waiting thread polls for a few microseconds. Then, for about as long as the serial parts of a
/// step take, it offers its core between polls, in case the thread that it waits for needs it.
/// Then it sleeps.
enum { SPINS = 100, YIELDS = 1000 };

/// One thread's run of items: the next in the low half, the end in the high. Its owner takes from
/// the front and others from the back, so a thread tends to get the same data in every job.
typedef struct {
    alignas(64) _Atomic uint64_t range;
} Share;

typedef struct {
    Pool *pool;
    int index;
    pthread_t thread;
} Worker;

/// Something that threads wait for: `value` changes, and then sleepers are woken.
typedef struct {
    alignas(64) atomic_size_t value;
    atomic_int sleepers;
    pthread_mutex_t mutex;
    pthread_cond_t changed;
} Signal;

struct Pool {
    Share shares[TP_MAX_THREADS];
    Signal jobs_begun, items_done;
    // Read only by a thread that holds an item, which keeps the job from ending.
    Job *job;
    void *context;
    atomic_bool closing;
    int threads;
    Worker workers[TP_MAX_THREADS];
};

static void pause_briefly(void) {
#if defined(__x86_64__)
    __builtin_ia32_pause();
#elif defined(__aarch64__)
    __asm__ volatile("isb");
#endif
}

static void signal_init(Signal *signal) {
    pthread_mutex_init(&signal->mutex, NULL);
    pthread_cond_init(&signal->changed, NULL);
}

static void signal_destroy(Signal *signal) {
    pthread_mutex_destroy(&signal->mutex);
    pthread_cond_destroy(&signal->changed);
}

static void signal_add(Signal *signal, size_t amount) {
    atomic_fetch_add(&signal->value, amount);
    if (atomic_load(&signal->sleepers) == 0) return;
    pthread_mutex_lock(&signal->mutex);
    pthread_mutex_unlock(&signal->mutex);
    pthread_cond_broadcast(&signal->changed);
}

/// Waits for the value to reach `wanted`, and returns it.
static size_t signal_await(Signal *signal, size_t wanted) {
    size_t value = atomic_load(&signal->value);
    for (int spin = 0; value < wanted && spin < SPINS + YIELDS; spin++) {
        if (spin < SPINS)
            pause_briefly();
        else
            sched_yield();
        value = atomic_load(&signal->value);
    }
    if (value >= wanted) return value;
    pthread_mutex_lock(&signal->mutex);
    atomic_fetch_add(&signal->sleepers, 1);
    while ((value = atomic_load(&signal->value)) < wanted)
        pthread_cond_wait(&signal->changed, &signal->mutex);
    atomic_fetch_sub(&signal->sleepers, 1);
    pthread_mutex_unlock(&signal->mutex);
    return value;
}

static bool take_item(Share *share, bool from_front, size_t *item) {
    uint64_t range = atomic_load(&share->range);
    for (;;) {
        uint32_t next = (uint32_t)range, end = (uint32_t)(range >> 32);
        if (next == end) return false;
        *item = from_front ? next : end - 1;
        uint64_t rest = from_front ? range + 1 : range - (UINT64_C(1) << 32);
        if (atomic_compare_exchange_weak(&share->range, &range, rest)) return true;
    }
}

static void do_items(Pool *pool, int thread) {
    size_t done = 0;
    for (int i = 0; i < pool->threads; i++) {
        Share *share = &pool->shares[(thread + i) % pool->threads];
        for (size_t item = 0; take_item(share, i == 0, &item); done++)
            pool->job(pool->context, item, thread);
    }
    if (done > 0) signal_add(&pool->items_done, done);
}

static void *work(void *argument) {
    const Worker *worker = argument;
    Pool *pool = worker->pool;
    for (size_t seen = 0;;) {
        seen = signal_await(&pool->jobs_begun, seen + 1);
        if (atomic_load(&pool->closing)) return NULL;
        do_items(pool, worker->index);
    }
}

Pool *pool_create(int threads) {
    Pool *pool = memory_allocate_aligned(1, sizeof *pool);
    *pool = (Pool){.threads = 1};
    signal_init(&pool->jobs_begun);
    signal_init(&pool->items_done);

    // Workers inherit this mask, which leaves signals to the program's own threads.
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    for (; pool->threads < threads; pool->threads++) {
        Worker *worker = &pool->workers[pool->threads];
        *worker = (Worker){.pool = pool, .index = pool->threads};
        if (pthread_create(&worker->thread, NULL, work, worker) != 0) break;
    }
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return pool;
}

void pool_destroy(Pool *pool) {
    atomic_store(&pool->closing, true);
    signal_add(&pool->jobs_begun, 1);
    for (int i = 1; i < pool->threads; i++) pthread_join(pool->workers[i].thread, NULL);
    signal_destroy(&pool->jobs_begun);
    signal_destroy(&pool->items_done);
    free(pool);
}

size_t pool_threads(const Pool *pool) {
    return (size_t)pool->threads;
}

void pool_run(Pool *pool, size_t items, Job *job, void *context) {
    if (items <= 1 || pool->threads == 1) {
        for (size_t item = 0; item < items; item++) job(context, item, 0);
        return;
    }
    pool->job = job;
    pool->context = context;
    atomic_store(&pool->items_done.value, 0);
    for (size_t i = 0, threads = (size_t)pool->threads; i < threads; i++)
        atomic_store(&pool->shares[i].range,
                     (uint64_t)(items * (i + 1) / threads) << 32 | items * i / threads);
    signal_add(&pool->jobs_begun, 1);
    do_items(pool, 0);
    signal_await(&pool->items_done, items);
}
