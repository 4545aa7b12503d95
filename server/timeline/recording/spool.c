#include "server/timeline/recording/spool.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <sys/sendfile.h>
#include <time.h>
#include <unistd.h>

#include "common/base/memory.h"
#include "common/base/thread.h"

enum {
    MAX_IDLE_BYTES = 4 << 20,   // kept in a buffer for its next use
    WRITEBACK_BYTES = 1 << 20,  // after which the disk is set to work, so the last sync is short
};

struct Spool {
    int descriptor;  // the thread's, as is the folder
    RecordingFolder folder;
    bool has_folder;
    size_t limit;
    pthread_t thread;

    pthread_mutex_t lock;  // over all that follows
    pthread_cond_t changed;
    Bytes waiting;
    bool is_rotating;
    Bytes ending;              // while it rotates: what was waiting for the old file
    RecordingOpening opening;  // which stays as it is until that is done
    size_t unwritten;          // those waiting, and those that the thread has taken
    int failure;
    bool is_finishing, is_finished;
    bool is_abandoned;  // the thread frees the spool, if the disk ever answers
};

static void destroy(Spool *spool) {
    pthread_cond_destroy(&spool->changed);
    pthread_mutex_destroy(&spool->lock);
    array_free(&spool->waiting);
    array_free(&spool->ending);
    array_free(&spool->opening.head);
    free(spool);
}

static void swap(Bytes *a, Bytes *b) {
    Bytes kept = *a;
    *a = *b;
    *b = kept;
}

// These functions return 0 or an errno.

static int write_all(Spool *spool, const Bytes *bytes) {
    recording_folder_make_room(&spool->folder, bytes->count);
    for (size_t done = 0; done < bytes->count;) {
        ssize_t written = write(spool->descriptor, bytes->items + done, bytes->count - done);
        if (written < 0 && errno != EINTR) return errno;
        if (written > 0) done += (size_t)written;
    }
    return 0;
}

static int copy_scene(Spool *spool, int from) {
    off_t offset = (off_t)spool->opening.scene_offset;
    recording_folder_make_room(&spool->folder, spool->opening.scene_size);
    for (size_t left = spool->opening.scene_size; left > 0;) {
        ssize_t copied = sendfile(spool->descriptor, from, &offset, left);
        if (copied <= 0) return copied < 0 ? errno : ENODATA;
        left -= (size_t)copied;
    }
    return 0;
}

/// Closes the file even after a `failure`, and gives the first.
static int sync_and_close(int descriptor, int failure) {
    if (failure == 0 && fsync(descriptor) != 0 && errno != EINVAL) failure = errno;
    return close(descriptor) != 0 && failure == 0 ? errno : failure;
}

static int rotate(Spool *spool) {
    int old = spool->descriptor, failure = write_all(spool, &spool->ending);
    if (failure != 0) return failure;
    int next = recording_folder_add_file(&spool->folder);
    if (next < 0) return errno;
    spool->descriptor = next;
    failure = write_all(spool, &spool->opening.head);
    failure = sync_and_close(old, failure != 0 ? failure : copy_scene(spool, old));
    spool->folder.room = 0;  // the old file can now be deleted

    pthread_mutex_lock(&spool->lock);
    spool->unwritten -= spool->ending.count;
    array_free(&spool->ending);
    array_free(&spool->opening.head);
    spool->is_rotating = false;
    pthread_mutex_unlock(&spool->lock);
    return failure;
}

/// Waits for bytes, which `is_new_file` may have to come before. Returns false when no more will
/// come.
static bool take_waiting(Spool *spool, Bytes *taken, bool *is_new_file) {
    size_t written = taken->count;
    array_clear(taken);
    if (taken->capacity > MAX_IDLE_BYTES) array_free(taken);

    pthread_mutex_lock(&spool->lock);
    spool->unwritten -= written;
    pthread_cond_broadcast(&spool->changed);
    while (spool->waiting.count == 0 && !spool->is_rotating && !spool->is_finishing)
        pthread_cond_wait(&spool->changed, &spool->lock);
    swap(taken, &spool->waiting);
    *is_new_file = spool->is_rotating;
    pthread_mutex_unlock(&spool->lock);
    return taken->count > 0 || *is_new_file;
}

/// Returns 0 when no more will come, or else an errno.
static int write_until_finished(Spool *spool) {
    Bytes taken = {0};
    int failure = 0;
    bool is_new_file;
    for (size_t cached = 0; failure == 0 && take_waiting(spool, &taken, &is_new_file);) {
        if (is_new_file) failure = rotate(spool);
        if (failure == 0) failure = write_all(spool, &taken);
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
    failure = sync_and_close(spool->descriptor, failure);

    pthread_mutex_lock(&spool->lock);
    if (spool->failure == 0) spool->failure = failure;
    spool->is_finished = true;
    bool is_abandoned = spool->is_abandoned;
    pthread_cond_broadcast(&spool->changed);
    pthread_mutex_unlock(&spool->lock);
    if (is_abandoned) destroy(spool);
    return NULL;
}

Spool *spool_start(int descriptor, size_t limit, const RecordingFolder *folder) {
    Spool *spool = memory_allocate(1, sizeof *spool);
    *spool = (Spool){.descriptor = descriptor, .has_folder = folder != NULL, .limit = limit};
    if (folder) spool->folder = *folder;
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

bool spool_can_rotate(Spool *spool) {
    pthread_mutex_lock(&spool->lock);
    bool can_rotate = spool->has_folder && !spool->is_rotating;
    pthread_mutex_unlock(&spool->lock);
    return can_rotate;
}

void spool_rotate(Spool *spool, RecordingOpening opening) {
    pthread_mutex_lock(&spool->lock);
    swap(&spool->ending, &spool->waiting);
    spool->opening = opening;
    spool->is_rotating = true;
    pthread_cond_broadcast(&spool->changed);
    pthread_mutex_unlock(&spool->lock);
}

int spool_finish(Spool *spool, Nanoseconds timeout) {
    struct timespec deadline;
    clock_gettime(CLOCK_MONOTONIC, &deadline);
    Nanoseconds end = deadline.tv_sec * SECOND + deadline.tv_nsec + timeout;
    deadline = (struct timespec){end / SECOND, end % SECOND};

    pthread_mutex_lock(&spool->lock);
    spool->is_finishing = true;
    pthread_cond_broadcast(&spool->changed);
    for (int late = 0; !spool->is_finished && !late;)
        late = timeout == SPOOL_FOREVER ? pthread_cond_wait(&spool->changed, &spool->lock)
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
