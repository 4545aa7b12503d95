#include "server/game/posing.h"

#include "server/game/entities.h"
#include "server/scene/convert.h"

void posing_begin(Game *game, uint64_t tick) {
    entities_open_tick(game);
    game->tick = tick;
}

EntityId posing_add_shot(Game *game, ShotType type, uint64_t number, uint64_t birth_tick) {
    if (game->live_shots.count >= MAX_SHOTS) return NO_ENTITY;  // with those just removed
    entities_add_shot(game, &(Firing){type, NO_PLAYER, .camera.orientation = quat_identity()},
                      number);
    EntityId id = game->spawned.items[game->spawned.count - 1];
    game->shots.items[id - game->body_count].birth_tick = birth_tick;
    return id;
}

EntityId posing_add_prop(Game *game, const Prop *prop) {
    if (game->prop_room == 0) return NO_ENTITY;
    game_apply(game, &(GameCommand){GAME_COMMAND_SPAWN, .prop = *prop});
    return game->spawned.items[game->spawned.count - 1];
}

void posing_remove(Game *game, EntityId id) {
    entities_remove(game, id);
}

static int by_age(const void *first, const void *second, void *game) {
    const Shot *a = game_shot(game, *(const EntityId *)first);
    const Shot *b = game_shot(game, *(const EntityId *)second);
    if (a->birth_tick != b->birth_tick) return a->birth_tick < b->birth_tick ? -1 : 1;
    return (a->number > b->number) - (a->number < b->number);
}

static void tidy_live_shots(Game *game) {
    EntityIds *live = &game->live_shots;
    size_t kept = 0;
    for (size_t i = 0; i < live->count; i++)
        if (game->entities.items[live->items[i]].is_alive) live->items[kept++] = live->items[i];
    live->count = kept;
    if (kept > 1 && game->spawned.count > 0)
        qsort_r(live->items, kept, sizeof *live->items, by_age, game);
}

void posing_end(Game *game, const EntityStates *moved) {
    array_clear(&game->moved);
    for (size_t i = 0; i < moved->count; i++) {
        const EntityState *state = &moved->items[i];
        array_push(&game->moved,
                   (tp_body_state){.body = game->entities.items[state->id].body,
                                   .position = vec3_to_physics(state->pose.position),
                                   .orientation = quat_to_physics(state->pose.orientation),
                                   .velocity = vec3_to_physics(state->velocity),
                                   .angular_velocity = vec3_to_physics(state->angular_velocity),
                                   .awake = state->awake});
    }
    tp_world_pose(game->world, game->moved.items, game->moved.count);
    tidy_live_shots(game);
    game->is_tick_open = false;
}
