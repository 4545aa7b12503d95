// Threads that share the items of one job at a time.
//
// The caller works too, and can finish a job alone, so a worker that has lost its core holds up
// only the item that it took. Results must not depend on who runs an item, or when.
#pragma once

#include <stddef.h>

typedef struct Pool Pool;

/// `thread` is 0 for the caller, and below the pool's thread count.
typedef void Job(void *context, size_t item, int thread);

/// Starts `threads` - 1 workers, or as many as the system allows.
Pool *pool_create(int threads);
void pool_destroy(Pool *pool);

size_t pool_threads(const Pool *pool);

/// Returns when all items are done.
void pool_run(Pool *pool, size_t items, Job *job, void *context);
