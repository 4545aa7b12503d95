#include "server/timeline/snapshots.h"

#include <string.h>

enum {
    MAX_SNAPSHOTS = 256,
    BYTES_PER_ENTITY = 2048,  // a body in a pile, with its share of the contacts
};

size_t snapshot_bytes(const Game *game) {
    return sizeof *game + game->entities.count * BYTES_PER_ENTITY
           + game->script.count * sizeof(SceneShot);
}

/// The one that leaves the smallest gap for its distance from `tick`.
static size_t least_useful(const Snapshots *snapshots, uint64_t tick) {
    const Snapshot *list = snapshots->list.items;
    size_t count = snapshots->list.count, least = 0;
    double least_loss = INFINITY;
    for (size_t i = 0; i < count; i++) {
        double at = (double)list[i].tick, before = i > 0 ? (double)list[i - 1].tick : 0;
        double after = i + 1 < count ? (double)list[i + 1].tick : at + TICKS_PER_SECOND;
        double loss = (after - before) / (fabs(at - (double)tick) + TICKS_PER_SECOND);
        if (loss >= least_loss) continue;
        least_loss = loss;
        least = i;
    }
    return least;
}

static void drop(Snapshots *snapshots, size_t index, bool keeps_memory) {
    Snapshot *snapshot = &snapshots->list.items[index];
    snapshots->bytes -= snapshot_bytes(&snapshot->game);
    if (keeps_memory && !snapshots->spare.world)
        snapshots->spare = snapshot->game;
    else
        game_destroy(&snapshot->game);
    memmove(snapshot, snapshot + 1, (--snapshots->list.count - index) * sizeof *snapshot);
}

void snapshots_add(Snapshots *snapshots, const Game *game, uint64_t tick, uint64_t offset) {
    size_t size = snapshot_bytes(game);
    if (size > snapshots->budget || snapshots_find(snapshots, tick, tick)) return;
    while (snapshots->bytes + size > snapshots->budget || snapshots->list.count == MAX_SNAPSHOTS)
        drop(snapshots, least_useful(snapshots, tick), false);

    array_push(&snapshots->list, (Snapshot){0});
    Snapshot *place = &snapshots->list.items[snapshots->list.count - 1];
    for (; place > snapshots->list.items && place[-1].tick > tick; place--) *place = place[-1];
    *place = (Snapshot){tick, offset, snapshots->spare};
    snapshots->spare = (Game){0};
    game_copy(&place->game, game);
    snapshots->bytes += size;
}

const Snapshot *snapshots_find(const Snapshots *snapshots, uint64_t first, uint64_t last) {
    for (size_t i = snapshots->list.count; i-- > 0;) {
        const Snapshot *snapshot = &snapshots->list.items[i];
        if (snapshot->tick <= last) return snapshot->tick >= first ? snapshot : NULL;
    }
    return NULL;
}

void snapshots_trim(Snapshots *snapshots, uint64_t first, uint64_t last) {
    const Snapshot *list = snapshots->list.items;
    while (snapshots->list.count > 0 && list[snapshots->list.count - 1].tick > last)
        drop(snapshots, snapshots->list.count - 1, true);
    while (snapshots->list.count > 1 && list[1].tick <= first) drop(snapshots, 0, true);
}

void snapshots_free(Snapshots *snapshots) {
    while (snapshots->list.count > 0) drop(snapshots, snapshots->list.count - 1, false);
    game_destroy(&snapshots->spare);
    array_free(&snapshots->list);
}

SeekSlice seek_slice_begin(uint64_t (*clock)(void), int steps) {
    return (SeekSlice){clock, clock ? clock() : 0, steps};
}

bool seek_slice_is_over(SeekSlice *slice) {
    return slice->clock ? slice->clock() - slice->start >= SEEK_TIME_PER_TICK
                        : --slice->steps_left == 0;
}
