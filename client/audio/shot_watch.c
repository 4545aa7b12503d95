#include "client/audio/shot_watch.h"

#include "common/protocol/limits.h"

enum { SETTLING_TICKS = TICKS_PER_SECOND / 2, STALL_TICKS = TICKS_PER_SECOND };

static int compare_ids(const void *a, const void *b) {
    uint32_t left = *(const uint32_t *)a, right = *(const uint32_t *)b;
    return (left > right) - (left < right);
}

static bool contains(const ShotIds *ids, uint32_t id) {
    return ids->count > 0 && bsearch(&id, ids->items, ids->count, sizeof id, compare_ids);
}

void shot_watch_update(ShotWatch *watch, const View *view) {
    array_clear(&watch->fired);
    if (!view) {
        watch->is_watching = false;
        array_clear(&watch->known);
        return;
    }
    double tick = view->tick;
    if (!watch->is_watching || tick < watch->last_tick || tick > watch->last_tick + STALL_TICKS)
        watch->first_tick = tick;
    watch->is_watching = true;
    watch->last_tick = tick;
    bool is_settled = tick >= watch->first_tick + SETTLING_TICKS;

    ShotIds seen = watch->seen;
    array_clear(&seen);
    for (size_t i = 0; i < view->shot_count; i++) {
        const ViewShot *shot = &view->shots[i];
        array_push(&seen, shot->id);
        if ((is_settled || shot->is_own) && !contains(&watch->known, shot->id))
            array_push(&watch->fired, *shot);
    }
    if (seen.count > 0) qsort(seen.items, seen.count, sizeof *seen.items, compare_ids);
    watch->seen = watch->known;
    watch->known = seen;
}

void shot_watch_free(ShotWatch *watch) {
    array_free(&watch->known);
    array_free(&watch->seen);
    array_free(&watch->fired);
}
