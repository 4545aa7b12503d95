// Copying a game: all that decides its next steps, and what its last one did.

#include "server/game/game.h"

/// `copy` has the fields of `from`, and gets the items of one array in the memory of `to`.
#define copy_array(copy, to, from, field)                                                          \
    ((copy)->field = (to)->field, array_assign(&(copy)->field, &(from)->field))

static void copy_state(Game *to, const Game *from) {
    Game copy = *from;
    copy.world = to->world;
    copy.threads = to->threads;
    copy.steps_run = to->steps_run;
    copy.moved = to->moved;
    copy.struck = to->struck;
    copy_array(&copy, to, from, entities);
    copy_array(&copy, to, from, materials);
    copy_array(&copy, to, from, shots);
    copy_array(&copy, to, from, live_shots);
    copy_array(&copy, to, from, live_props);
    copy_array(&copy, to, from, free_ids);
    copy_array(&copy, to, from, script);
    copy_array(&copy, to, from, spawned);
    copy_array(&copy, to, from, removed);
    copy_array(&copy, to, from, blasts);
    copy_array(&copy, to, from, pushes);
    tp_world_copy(copy.world, from->world);
    *to = copy;
}

void game_create_copy(Game *game, const Game *from, int threads) {
    tp_world_def def = tp_world_get_def(from->world);
    def.threads = threads;
    *game = (Game){.world = tp_world_create(&def), .threads = threads};
    copy_state(game, from);
}

void game_copy(Game *to, const Game *from) {
    if (!to->world)
        game_create_copy(to, from, 1);
    else if (to != from)
        copy_state(to, from);
}
