// Divides a step's islands into tasks, and decides how the threads take them.
//
// The tasks depend on the islands alone, and their results on neither their order nor who runs
// them.
#pragma once

#include "server/physics/solver/substeps.h"

/// A run of small islands, or one large one.
typedef struct {
    size_t first_island, island_count;
    size_t cost;    // bodies and contacts, times the substeps that they last took
    bool is_large;  // enough to be worth sharing between threads
    bool is_early;
} Task;

typedef struct {
    ARRAY(Task) tasks;  // in the islands' order, so that a thread tends to keep its data
    /// The long tasks, which go before the others so that no thread ends on one. Longest first.
    ARRAY(const Task *) early;
    size_t shared_count;  // the first of those, on each of which all threads work together
} Schedule;

void schedule_free(Schedule *schedule);

/// `history` are by body.
void schedule_make(Schedule *schedule, const Islands *islands, const BodyHistory *history,
                   size_t threads);
