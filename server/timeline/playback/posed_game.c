#include "server/timeline/playback/posed_game.h"

#include "server/game/posing.h"

bool posed_game_create(PosedGame *posed, const RecordedWorld *world, GameOptions options,
                       Error *error) {
    *posed = (PosedGame){0};
    options.threads = 1;
    options.is_posed = true;
    options.iterations = world->iterations <= TP_MAX_ITERATIONS ? world->iterations : 0;
    options.first_tick = world->first_tick;
    Game *fresh = &posed->fresh;
    if (!game_create_from_text(fresh, &world->scene, options, error)) return false;

    // The keyframes have the scene's shots too.
    posing_begin(fresh, fresh->tick);
    for (size_t i = 0; i < fresh->entities.live_shots.count; i++)
        posing_remove(fresh, fresh->entities.live_shots.items[i]);
    posing_end(fresh, &posed->moved);
    posed_game_reset(posed);
    return true;
}

void posed_game_destroy(PosedGame *posed) {
    game_destroy(&posed->game);
    game_destroy(&posed->fresh);
    array_free(&posed->proxies);
    array_free(&posed->moved);
}

void posed_game_reset(PosedGame *posed) {
    game_copy(&posed->game, &posed->fresh);
    array_clear(&posed->proxies);
}

static void move(PosedGame *posed, EntityId id, EntityState state, bool is_new) {
    EntityState shown = game_entity_state(&posed->game, id);
    Quat a = shown.pose.orientation, b = state.pose.orientation;
    bool is_turned =
        fabsf(a.x - b.x) + fabsf(a.y - b.y) + fabsf(a.z - b.z) + fabsf(a.w - b.w) > 1e-5f;
    state.id = id;
    if (is_new || state.awake || shown.awake || is_turned
        || vec3_distance(shown.pose.position, state.pose.position) > 0)
        array_push(&posed->moved, state);
}

static void follow_body(PosedGame *posed, const KeyframePlayer *player, EntityId id) {
    EntityState state;
    if (!posed->game.entities.items[id].is_alive) return;
    if (keyframe_player_entity_state(player, id, &state))
        move(posed, id, state, false);
    else
        posing_remove(&posed->game, id);
}

static EntityId add_proxy(Game *game, const KeyframeEntity *entity, uint64_t age, Vec3 position) {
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
static bool is_in_flight(const KeyframeEntity *shot, uint64_t age) {
    return age < SHOT_LIFETIME_TICKS && (age > 0 || shot->owner == NO_PLAYER);
}

static void follow_reused(PosedGame *posed, const KeyframePlayer *player, EntityId id) {
    const KeyframeEntity *entity = &player->entities.items[id];
    ProxyEntity *proxy = &posed->proxies.items[id - posed->game.body_count];
    EntityState state;
    uint64_t age = player->tick - (uint64_t)entity->birth_tick;
    bool is_there = keyframe_player_entity_state(player, id, &state)
                    && (entity->is_prop || is_in_flight(entity, age));
    bool is_same = proxy->birth_tick == entity->birth_tick && proxy->number == entity->number;
    if (proxy->id != NO_ENTITY && !(is_there && is_same)) {
        posing_remove(&posed->game, proxy->id);
        proxy->id = NO_ENTITY;
    }
    if (!is_there) return;
    bool is_new = proxy->id == NO_ENTITY;
    if (is_new)
        *proxy = (ProxyEntity){add_proxy(&posed->game, entity, age, state.pose.position),
                               entity->birth_tick, entity->number};
    if (proxy->id != NO_ENTITY) move(posed, proxy->id, state, is_new);
}

/// One that was removed goes with its body.
static void follow_joints(Game *game, const KeyframePlayer *player) {
    for (JointId id = 0; id < game->joints.count; id++) {
        float force;
        if (game->joints.items[id].status == JOINT_WHOLE
            && keyframe_player_joint(player, id, &force) == JOINT_BROKEN)
            joints_break(&game->joints, game->world, id, force);
    }
}

void posed_game_follow(PosedGame *posed, const KeyframePlayer *player,
                       const WorldSettings *world_settings) {
    Game *game = &posed->game;
    posing_begin(game, keyframe_player_game_tick(player));
    if (world_settings && !world_settings_are_equal(world_settings, &game->world_settings))
        game_apply(game, &(GameCommand){GAME_COMMAND_SET_WORLD_SETTINGS,
                                        .world_settings = *world_settings});
    array_clear(&posed->moved);
    follow_joints(game, player);
    for (EntityId id = 0; id < game->body_count; id++) follow_body(posed, player, id);
    for (EntityId id = game->body_count; id < player->entities.count; id++) {
        if (id - game->body_count == posed->proxies.count)
            array_push(&posed->proxies, (ProxyEntity){.id = NO_ENTITY});
        follow_reused(posed, player, id);
    }
    posing_end(game, &posed->moved);
}
