#include "client/session/impact_queue.h"

#define MAX_LATENESS 30.0  // ticks

void impact_queue_add(ImpactQueue *queue, const Update *update, int64_t tick) {
    for (uint32_t age = 2; age-- > 0;)
        for (uint32_t i = 0; i < update->impact_count; i++)
            if (update->impacts[i].age == age)
                queue->items[queue->added++ % QUEUED_IMPACTS] =
                    impact_decode(&update->impacts[i], tick);
    if (queue->added - queue->taken > QUEUED_IMPACTS) queue->taken = queue->added - QUEUED_IMPACTS;
}

bool impact_queue_take(ImpactQueue *queue, double view_tick, Impact *impact) {
    while (queue->taken < queue->added) {
        *impact = queue->items[queue->taken % QUEUED_IMPACTS];
        if ((double)impact->tick > view_tick) return false;
        queue->taken++;
        if (view_tick - (double)impact->tick <= MAX_LATENESS) return true;
    }
    return false;
}
