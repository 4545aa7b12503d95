#include "server/cinema/puppet.h"

#include "server/game/posing.h"

bool puppet_create(Puppet *puppet, const RecordedWorld *world, GameOptions options, Error *error) {
    *puppet = (Puppet){0};
    options.threads = 1;
    options.iterations = world->iterations <= TP_MAX_ITERATIONS ? world->iterations : 0;
    options.first_tick = world->first_tick;
    Game *fresh = &puppet->fresh;
    if (!game_create_from_text(fresh, &world->scene, options, error)) return false;

    // The keyframes have the scene's shots too.
    posing_begin(fresh, fresh->tick);
    for (size_t i = 0; i < fresh->live_shots.count; i++)
        posing_remove(fresh, fresh->live_shots.items[i]);
    posing_end(fresh, &puppet->moved);
    puppet_reset(puppet);
    return true;
}

void puppet_destroy(Puppet *puppet) {
    game_destroy(&puppet->game);
    game_destroy(&puppet->fresh);
    array_free(&puppet->doubles);
    array_free(&puppet->moved);
}

void puppet_reset(Puppet *puppet) {
    game_copy(&puppet->game, &puppet->fresh);
    array_clear(&puppet->doubles);
}

static void move(Puppet *puppet, EntityId id, EntityState state, bool is_new) {
    EntityState shown = game_entity_state(&puppet->game, id);
    Quat a = shown.pose.orientation, b = state.pose.orientation;
    bool is_turned =
        fabsf(a.x - b.x) + fabsf(a.y - b.y) + fabsf(a.z - b.z) + fabsf(a.w - b.w) > 1e-5f;
    state.id = id;
    if (is_new || state.awake || shown.awake || is_turned
        || vec3_distance(shown.pose.position, state.pose.position) > 0)
        array_push(&puppet->moved, state);
}

static void follow_body(Puppet *puppet, const Projector *projector, EntityId id) {
    EntityState state;
    if (!puppet->game.entities.items[id].is_alive) return;
    if (projector_entity_state(projector, id, &state))
        move(puppet, id, state, false);
    else
        posing_remove(&puppet->game, id);
}

static EntityId add_double(Game *game, const ProjectedEntity *entity, uint64_t age, Vec3 position) {
    if (entity->is_prop) {
        GameCommand spawn = {GAME_COMMAND_SPAWN, .prop = entity->prop};
        spawn.prop.position = position;
        return game_command_is_valid(&spawn) ? posing_add_prop(game, &spawn.prop) : NO_ENTITY;
    }
    uint64_t steps = game->tick - game->first_tick;
    return posing_add_shot(game, entity->type, entity->number,
                           game->tick - (age < steps ? age : steps));
}

// A player's shot enters a game in the step after its birth, and a scene's in the one before.
static bool is_in_flight(const ProjectedEntity *shot, uint64_t age) {
    return age < SHOT_LIFETIME_TICKS && (age > 0 || shot->owner == NO_PLAYER);
}

static void follow_reused(Puppet *puppet, const Projector *projector, EntityId id) {
    const ProjectedEntity *entity = &projector->entities.items[id];
    Double *stand_in = &puppet->doubles.items[id - puppet->game.body_count];
    EntityState state;
    uint64_t age = projector->tick - entity->birth_tick;
    bool is_there = projector_entity_state(projector, id, &state)
                    && (entity->is_prop || is_in_flight(entity, age));
    bool is_same = stand_in->birth_tick == entity->birth_tick && stand_in->number == entity->number;
    if (stand_in->id != NO_ENTITY && !(is_there && is_same)) {
        posing_remove(&puppet->game, stand_in->id);
        stand_in->id = NO_ENTITY;
    }
    if (!is_there) return;
    bool is_new = stand_in->id == NO_ENTITY;
    if (is_new)
        *stand_in = (Double){add_double(&puppet->game, entity, age, state.pose.position),
                             entity->birth_tick, entity->number};
    if (stand_in->id != NO_ENTITY) move(puppet, stand_in->id, state, is_new);
}

void puppet_follow(Puppet *puppet, const Projector *projector) {
    Game *game = &puppet->game;
    posing_begin(game, projector_game_tick(projector));
    array_clear(&puppet->moved);
    for (EntityId id = 0; id < game->body_count; id++) follow_body(puppet, projector, id);
    for (EntityId id = game->body_count; id < projector->entities.count; id++) {
        if (id - game->body_count == puppet->doubles.count)
            array_push(&puppet->doubles, (Double){.id = NO_ENTITY});
        follow_reused(puppet, projector, id);
    }
    posing_end(game, &puppet->moved);
}
