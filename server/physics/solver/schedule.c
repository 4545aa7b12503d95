#include "server/physics/solver/schedule.h"

enum {
    TASK_SIZE = 768,    // bodies and contacts: about 200 kB, to stay in the L2 cache
    LARGE_SIZE = 4096,  // the least for which an island is worth sharing between threads
    LONG_SHARE = 8,     // a task is long if this many of it would be all of a thread's work
};

/// Of a shared island's work: packing it and its impacts, for which the other threads wait. That is
/// about 0.55 in rubble under fire, and much less in a stack that stands.
static const double SERIAL_SHARE = 0.4;

void schedule_free(Schedule *schedule) {
    array_free(&schedule->tasks);
    array_free(&schedule->early);
}

static void group_islands(Schedule *schedule, const Islands *islands, const BodyHistory *history) {
    array_clear(&schedule->tasks);
    size_t space = 0;
    for (size_t i = 0; i < islands->list.count; i++) {
        const Island *island = &islands->list.items[i];
        size_t size = (size_t)island->body_count + island_constraint_work(island);
        if (size > space) {
            array_push(&schedule->tasks, (Task){i, .is_large = size >= LARGE_SIZE});
            space = size > TASK_SIZE ? size : TASK_SIZE;
        }
        int substeps = history[islands->bodies.items[island->first_body]].substeps;
        Task *task = &schedule->tasks.items[schedule->tasks.count - 1];
        task->island_count++;
        task->cost += size * (size_t)(substeps > 0 && size > island->body_count ? substeps : 1);
        space -= size;
    }
}

static void add_early(Schedule *schedule, Task *task) {
    task->is_early = true;
    array_push(&schedule->early, task);
    const Task **early = schedule->early.items;
    size_t place = schedule->early.count - 1;
    for (; place > 0 && early[place - 1]->cost < task->cost; place--)
        early[place] = early[place - 1];
    early[place] = task;
}

/// A task that one thread has to itself wastes nothing, unless the others run out of work. So this
/// shares only as many as make the whole end sooner.
static size_t count_worth_sharing(const Schedule *schedule, double total, double threads) {
    double shared = 0, rest = total, soonest = total;
    size_t best = 0;
    for (size_t count = 0;; count++) {
        const Task *next = count < schedule->early.count ? schedule->early.items[count] : NULL;
        double longest = next ? (double)next->cost : 0;
        double end = shared + (longest > rest / threads ? longest : rest / threads);
        if (end < soonest) soonest = end, best = count;
        if (!next || !next->is_large) return best;
        shared += longest * (SERIAL_SHARE + (1 - SERIAL_SHARE) / threads);
        rest -= longest;
    }
}

void schedule_make(Schedule *schedule, const Islands *islands, const BodyHistory *history,
                   size_t threads) {
    group_islands(schedule, islands, history);
    array_clear(&schedule->early);
    schedule->shared_count = 0;
    if (threads == 1) return;
    size_t total = 0;
    for (size_t i = 0; i < schedule->tasks.count; i++) total += schedule->tasks.items[i].cost;
    for (size_t i = 0; i < schedule->tasks.count; i++)
        if (schedule->tasks.items[i].cost * LONG_SHARE * threads >= total)
            add_early(schedule, &schedule->tasks.items[i]);
    schedule->shared_count = count_worth_sharing(schedule, (double)total, (double)threads);
}
