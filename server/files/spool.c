#include "server/files/spool.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <time.h>
#include <unistd.h>

#include "common/base/memory.h"
#include "common/base/thread.h"

enum {
    MAX_IDLE_BYTES = 4 << 20,   // kept in a buffer for its next use
    WRITEBACK_BYTES = 1 << 20,  // after which the disk is set to work, so the last sync is short
};

struct Spool {
    int descriptor;
    size_t limit;
    pthread_t thread;

    pthread_mutex_t lock;  // over all that follows
    pthread_cond_t changed;
    Bytes waiting;
    size_t unwritten;  // those waiting, and those that the thread has taken
    int failure;
    bool is_finishing, is_finished;
    bool is_abandoned;  // the thread frees the spool, if the disk ever answers
};

static void destroy(Spool *spool) {
    pthread_cond_destroy(&spool->changed);
    pthread_mutex_destroy(&spool->lock);
    array_free(&spool->waiting);
    free(spool);
}

static void swap(Bytes *a, Bytes *b) {
    Bytes kept = *a;
    *a = *b;
    *b = kept;
}

static int write_all(int descriptor, const Bytes *bytes) {
    for (size_t done = 0; done < bytes->count;) {
        ssize_t written = write(descriptor, bytes->items + done, bytes->count - done);
        if (written < 0 && errno != EINTR) return errno;
        if (written > 0) done += (size_t)written;
    }
    return 0;
}

/// Waits for bytes. Returns false when no more will come.
static bool take_waiting(Spool *spool, Bytes *taken) {
    size_t written = taken->count;
    array_clear(taken);
    if (taken->capacity > MAX_IDLE_BYTES) array_free(taken);

    pthread_mutex_lock(&spool->lock);
    spool->unwritten -= written;
    pthread_cond_broadcast(&spool->changed);
    while (spool->waiting.count == 0 && !spool->is_finishing)
        pthread_cond_wait(&spool->changed, &spool->lock);
    swap(taken, &spool->waiting);
    pthread_mutex_unlock(&spool->lock);
    return taken->count > 0;
}

/// Returns 0 when no more will come, or else an errno.
static int write_until_finished(Spool *spool) {
    Bytes taken = {0};
    int failure = 0;
    for (size_t cached = 0; failure == 0 && take_waiting(spool, &taken);) {
        failure = write_all(spool->descriptor, &taken);
        cached += taken.count;
        if (cached < WRITEBACK_BYTES) continue;
        sync_file_range(spool->descriptor, 0, 0, SYNC_FILE_RANGE_WRITE);
        cached = 0;
    }
    array_free(&taken);
    return failure;
}

static void *run(void *argument) {
    Spool *spool = argument;
    int failure = write_until_finished(spool);
    if (failure == 0 && fsync(spool->descriptor) != 0 && errno != EINVAL) failure = errno;
    if (close(spool->descriptor) != 0 && failure == 0) failure = errno;

    pthread_mutex_lock(&spool->lock);
    if (spool->failure == 0) spool->failure = failure;
    spool->is_finished = true;
    bool is_abandoned = spool->is_abandoned;
    pthread_cond_broadcast(&spool->changed);
    pthread_mutex_unlock(&spool->lock);
    if (is_abandoned) destroy(spool);
    return NULL;
}

Spool *spool_start(int descriptor, size_t limit) {
    Spool *spool = memory_allocate(1, sizeof *spool);
    *spool = (Spool){.descriptor = descriptor, .limit = limit};
    pthread_mutex_init(&spool->lock, NULL);
    pthread_cond_init(&spool->changed, NULL);

    // The thread takes no signals, so a limit on a file's size gives it an error and not SIGXFSZ.
    if (thread_start(&spool->thread, run, spool)) return spool;
    destroy(spool);
    errno = EAGAIN;
    return NULL;
}

int spool_write(Spool *spool, Bytes *bytes, bool may_wait) {
    pthread_mutex_lock(&spool->lock);
    while (bytes->count > 0 && spool->failure == 0 && spool->unwritten >= spool->limit) {
        if (may_wait)
            pthread_cond_wait(&spool->changed, &spool->lock);
        else
            spool->failure = SPOOL_TOO_SLOW;
    }
    int failure = spool->failure;
    if (bytes->count > 0 && failure == 0) {
        spool->unwritten += bytes->count;
        if (spool->waiting.count == 0)
            swap(&spool->waiting, bytes);
        else
            bytes_put(&spool->waiting, bytes->items, bytes->count);
        pthread_cond_broadcast(&spool->changed);
    }
    pthread_mutex_unlock(&spool->lock);
    array_clear(bytes);
    return failure;
}

int spool_finish(Spool *spool, Nanoseconds patience) {
    struct timespec deadline;
    clock_gettime(CLOCK_MONOTONIC, &deadline);
    Nanoseconds end = deadline.tv_sec * SECOND + deadline.tv_nsec + patience;
    deadline = (struct timespec){end / SECOND, end % SECOND};

    pthread_mutex_lock(&spool->lock);
    spool->is_finishing = true;
    pthread_cond_broadcast(&spool->changed);
    for (int late = 0; !spool->is_finished && !late;)
        late = patience == SPOOL_FOREVER ? pthread_cond_wait(&spool->changed, &spool->lock)
                                         : pthread_cond_clockwait(&spool->changed, &spool->lock,
                                                                  CLOCK_MONOTONIC, &deadline);
    bool is_finished = spool->is_finished;
    int failure = spool->failure;
    if (!is_finished && failure == 0)
        failure = spool->unwritten > 0 ? SPOOL_TOO_SLOW : SPOOL_UNSYNCED;
    spool->is_abandoned = !is_finished;
    if (!is_finished) pthread_detach(spool->thread);
    pthread_mutex_unlock(&spool->lock);
    if (!is_finished) return failure;

    pthread_join(spool->thread, NULL);
    destroy(spool);
    return failure;
}
