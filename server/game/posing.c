#include "server/game/posing.h"

#include "server/scene/convert.h"

void posing_begin(Game *game, uint64_t tick) {
    game_begin_tick(game);
    game->tick = tick;
}

EntityId posing_add_shot(Game *game, ShotType type, uint64_t number, uint64_t birth_tick) {
    if (game->entities.live_shots.count >= MAX_SHOTS) return NO_ENTITY;  // with those just removed
    Shot shot = {{type, NO_PLAYER, .camera.orientation = quat_identity()}, birth_tick, number};
    return entities_add_shot(&game->entities, game->world, &shot);
}

EntityId posing_add_prop(Game *game, const Prop *prop) {
    if (game->entities.prop_room == 0) return NO_ENTITY;
    game_apply(game, &(GameCommand){GAME_COMMAND_SPAWN, .prop = *prop});
    return game->entities.spawned.items[game->entities.spawned.count - 1];
}

void posing_remove(Game *game, EntityId id) {
    entities_remove(&game->entities, game->world, id);
    joints_note_removed(&game->joints, id);
}

static int by_age(const void *first, const void *second, void *game) {
    const Shot *a = game_shot(game, *(const EntityId *)first);
    const Shot *b = game_shot(game, *(const EntityId *)second);
    if (a->birth_tick != b->birth_tick) return a->birth_tick < b->birth_tick ? -1 : 1;
    return (a->number > b->number) - (a->number < b->number);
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
    entities_prune_shots(&game->entities);
    EntityIds *live = &game->entities.live_shots;
    if (live->count > 1 && game->entities.spawned.count > 0)
        qsort_r(live->items, live->count, sizeof *live->items, by_age, game);
    game->is_tick_open = false;
}
