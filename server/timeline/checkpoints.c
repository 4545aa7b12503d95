#include "server/timeline/checkpoints.h"

#include <string.h>

enum {
    MAX_CHECKPOINTS = 256,
    BYTES_PER_ENTITY = 2048,  // a body in a pile, with its share of the contacts
    BYTES_PER_JOINT = 512,
    BYTES_PER_BOND = 768,  // with an analysis of its piece that is under way
};

size_t checkpoint_bytes(const Game *game) {
    return sizeof *game + game->entities.count * BYTES_PER_ENTITY
           + game->joints.count * BYTES_PER_JOINT + game->paths.count * sizeof(BodyPath)
           + (size_t)game->bond_count * BYTES_PER_BOND + game->script.count * sizeof(SceneShot);
}

/// The one that leaves the smallest gap for its distance from `tick`.
static size_t least_useful(const Checkpoints *checkpoints, uint64_t tick) {
    const Checkpoint *list = checkpoints->list.items;
    size_t count = checkpoints->list.count, least = 0;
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

static void drop(Checkpoints *checkpoints, size_t index, bool keeps_memory) {
    Checkpoint *checkpoint = &checkpoints->list.items[index];
    checkpoints->bytes -= checkpoint_bytes(&checkpoint->game);
    if (keeps_memory && !checkpoints->spare.world)
        checkpoints->spare = checkpoint->game;
    else
        game_destroy(&checkpoint->game);
    memmove(checkpoint, checkpoint + 1, (--checkpoints->list.count - index) * sizeof *checkpoint);
}

void checkpoints_add(Checkpoints *checkpoints, const Game *game, uint64_t tick, uint64_t offset) {
    size_t size = checkpoint_bytes(game);
    if (size > checkpoints->budget || checkpoints_find(checkpoints, tick, tick)) return;
    while (checkpoints->bytes + size > checkpoints->budget
           || checkpoints->list.count == MAX_CHECKPOINTS)
        drop(checkpoints, least_useful(checkpoints, tick), false);

    array_push(&checkpoints->list, (Checkpoint){0});
    Checkpoint *place = &checkpoints->list.items[checkpoints->list.count - 1];
    for (; place > checkpoints->list.items && place[-1].tick > tick; place--) *place = place[-1];
    *place = (Checkpoint){tick, offset, checkpoints->spare};
    checkpoints->spare = (Game){0};
    game_copy(&place->game, game);
    checkpoints->bytes += size;
}

const Checkpoint *checkpoints_find(const Checkpoints *checkpoints, uint64_t first, uint64_t last) {
    for (size_t i = checkpoints->list.count; i-- > 0;) {
        const Checkpoint *checkpoint = &checkpoints->list.items[i];
        if (checkpoint->tick <= last) return checkpoint->tick >= first ? checkpoint : NULL;
    }
    return NULL;
}

void checkpoints_trim(Checkpoints *checkpoints, uint64_t first, uint64_t last) {
    const Checkpoint *list = checkpoints->list.items;
    while (checkpoints->list.count > 0 && list[checkpoints->list.count - 1].tick > last)
        drop(checkpoints, checkpoints->list.count - 1, true);
    while (checkpoints->list.count > 1 && list[1].tick <= first) drop(checkpoints, 0, true);
}

void checkpoints_free(Checkpoints *checkpoints) {
    while (checkpoints->list.count > 0) drop(checkpoints, checkpoints->list.count - 1, false);
    game_destroy(&checkpoints->spare);
    array_free(&checkpoints->list);
}

SeekSlice seek_slice_begin(uint64_t (*clock)(void), int steps) {
    return (SeekSlice){clock, clock ? clock() : 0, steps};
}

bool seek_slice_is_over(SeekSlice *slice) {
    return slice->clock ? slice->clock() - slice->start >= SEEK_TIME_PER_TICK
                        : --slice->steps_left == 0;
}
