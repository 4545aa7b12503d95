#include "server/game/modes/bonded.h"

#include "common/base/memory.h"
#include "server/game/bonds.h"

static void count_bond(void *context, const tp_bond *bond) {
    Bonded *bonded = context;
    if (bond_other(bond) == BOND_GROUND) return;
    bonded->starts[bond->user_data_a]++;
    bonded->starts[bond->user_data_b]++;
}

/// Each body's list is filled from its end.
static void add_bond(void *context, const tp_bond *bond) {
    Bonded *bonded = context;
    if (bond_other(bond) == BOND_GROUND) return;
    bonded->others[--bonded->starts[bond->user_data_a]] = (EntityId)bond->user_data_b;
    bonded->others[--bonded->starts[bond->user_data_b]] = (EntityId)bond->user_data_a;
}

Bonded bonded_create(const Game *game) {
    Bonded bonded = {.starts = memory_allocate(game->body_count + 1, sizeof(uint32_t))};
    tp_world_visit_bonds(game->world, count_bond, &bonded);
    for (EntityId id = 0; id < game->body_count; id++) bonded.starts[id + 1] += bonded.starts[id];
    bonded.others = memory_allocate(bonded.starts[game->body_count], sizeof(EntityId));
    tp_world_visit_bonds(game->world, add_bond, &bonded);
    return bonded;
}

void bonded_destroy(Bonded *bonded) {
    free(bonded->starts);
    free(bonded->others);
    *bonded = (Bonded){0};
}
