// Impacts wait here until the view reaches them.
#pragma once

#include "common/protocol/messages.h"

enum { QUEUED_IMPACTS = 128 };

/// All zeroes is empty. When it is full, the oldest go.
typedef struct {
    Impact items[QUEUED_IMPACTS];
    uint64_t taken, added;
} ImpactQueue;

void impact_queue_add(ImpactQueue *queue, const Update *update, int64_t tick);

/// Gives the next impact that is due at `view_tick`, and drops those that are long past.
bool impact_queue_take(ImpactQueue *queue, double view_tick, Impact *impact);
