#include "server/game/game.h"

#include <assert.h>

#include "common/protocol/limits.h"
#include "server/game/commands.h"
#include "server/game/entities.h"
#include "server/scene/convert.h"

static_assert(TICKS_PER_SECOND == TP_STEPS_PER_SECOND, "a tick is one step");
static_assert(SCENE_MAX_BODIES + MAX_REUSED_IDS <= TP_MAX_BODIES,
              "the physics has room for everything");

static void fire_scripted_shots(Game *game) {
    for (; game->script_fired < game->script.count; game->script_fired++) {
        const SceneShot *shot = &game->script.items[game->script_fired];
        if (shot->tick > game->tick - game->first_tick) break;
        entities_add_shot(game, &(Firing){shot->type, NO_PLAYER, shot->index, shot->camera},
                          shot->index);
    }
}

static void remove_lost_bodies(Game *game) {
    size_t count;
    const tp_body_state *lost = tp_world_lost_bodies(game->world, &count);
    for (size_t i = 0; i < count; i++) entities_mark_removed(game, (EntityId)lost[i].user_data);
}

static void note_if_fireball(Game *game, uint64_t id) {
    const Shot *shot = game_shot(game, (EntityId)id);
    if (shot && shot->firing.type == SHOT_FIREBALL) array_push(&game->struck, (EntityId)id);
}

static int by_id(const void *first, const void *second) {
    const EntityId *a = first, *b = second;
    return (*a > *b) - (*a < *b);
}

/// Spares shots, limits the push on a light body, and lists what is pushed.
static bool filter_blast(tp_blast_hit *hit, void *context) {
    Game *game = context;
    EntityId id = (EntityId)hit->user_data;
    if (game_shot(game, id)) return false;
    hit->impulse = float_min(hit->impulse, game->entities.items[id].mass * BLAST_MAX_SPEED);
    Vec3 impulse = vec3_scale(vec3_from_physics(hit->direction), hit->falloff * hit->impulse);
    array_push(&game->pushes,
               (Push){game->blasts.items[game->blasts.count - 1].shot, impulse,
                      vec3_from_physics(hit->point), .before = game_entity_state(game, id)});
    return true;
}

static void push_bodies(Game *game, const Blast *blast) {
    size_t first = game->pushes.count;
    tp_world_blast_with(game->world,
                        &(tp_blast_def){vec3_to_physics(blast->centre), blast->radius,
                                        blast->impulse, .tumbles = true, filter_blast, game});
    for (size_t i = first; i < game->pushes.count; i++)
        game->pushes.items[i].after = game_entity_state(game, game->pushes.items[i].before.id);
}

static void burst_fireballs(Game *game) {
    size_t count;
    const tp_contact_event *events = tp_world_contact_events(game->world, &count);
    array_clear(&game->struck);
    for (size_t i = 0; i < count; i++) {
        if (events[i].a.generation != 0) note_if_fireball(game, events[i].user_data_a);
        note_if_fireball(game, events[i].user_data_b);
    }
    if (game->struck.count == 0) return;
    qsort(game->struck.items, game->struck.count, sizeof(EntityId), by_id);
    for (size_t i = 0; i < game->struck.count && game->blasts.count < MAX_BLASTS_PER_STEP; i++) {
        EntityId id = game->struck.items[i];
        if (!game->entities.items[id].is_alive) continue;
        Blast blast = {id, game_entity_state(game, id).pose.position, game->blast.radius,
                       game->blast.impulse};
        entities_remove(game, id);
        array_push(&game->blasts, blast);
        push_bodies(game, &blast);
    }
}

static void remove_spent_shots(Game *game) {
    size_t kept = 0;
    for (size_t i = 0; i < game->live_shots.count; i++) {
        EntityId id = game->live_shots.items[i];
        if (!game->entities.items[id].is_alive) continue;
        if (game->tick - game_shot(game, id)->birth_tick < SHOT_LIFETIME_TICKS)
            game->live_shots.items[kept++] = id;
        else
            entities_remove(game, id);
    }
    game->live_shots.count = kept;
}

void game_apply(Game *game, const GameCommand *command) {
    entities_open_tick(game);
    command_carry_out(game, command);
}

void game_step(Game *game, const GameCommands *commands) {
    entities_open_tick(game);
    for (size_t i = 0; commands && i < commands->count; i++)
        command_carry_out(game, &commands->items[i]);
    tp_world_step(game->world);
    game->is_tick_open = false;
    game->tick++;
    game->steps_run++;
    remove_lost_bodies(game);
    if (game->blast.radius > 0) burst_fireballs(game);
    remove_spent_shots(game);
    fire_scripted_shots(game);
}

bool game_create(Game *game, const Scene *scene, GameOptions options, Error *error) {
    assert(options.first_tick <= GAME_MAX_FIRST_TICK);
    tp_world_def def = scene->world;
    if (options.threads) def.threads = options.threads;
    if (options.iterations) def.iterations = options.iterations;
    def.contact_events = true;
    def.simd = options.simd;
    def.clock = options.clock;
    tp_problem problem = tp_world_def_check(&def);
    if (problem.field) return error_fail(error, "%s: %s", problem.field, problem.reason);

    *game =
        (Game){.tick = options.first_tick,
               .first_tick = options.first_tick,
               .has_ground = def.has_ground,
               .start_view = scene->start_view,
               .challenge = scene->challenge,
               .blast = scene->blast,
               .lesson = scene->lesson,
               .threads = def.threads,
               .world_settings = {vec3_from_physics(def.gravity), -1, -1, (uint32_t)def.iterations},
               .ground = {def.ground_friction, def.ground_restitution, 1, 1},
               .prop_room = MAX_PROPS,
               .body_count = (uint32_t)scene->bodies.count,
               .player_shot_room = MAX_SHOTS - scene_peak_shots(scene),
               .world = tp_world_create(&def)};
    array_reserve(&game->entities, scene->bodies.count + MAX_REUSED_IDS);
    array_reserve(&game->materials, scene->bodies.count + MAX_REUSED_IDS);
    array_resize(&game->materials, scene->bodies.count);
    array_resize(&game->entities, scene->bodies.count);
    for (EntityId id = 0; id < game->body_count; id++)
        entities_add(game, id, scene->bodies.items[id].def, scene->bodies.items[id].colour);
    array_assign(&game->script, &scene->shots);
    fire_scripted_shots(game);
    return true;
}

bool game_create_from_text(Game *game, const SceneText *text, GameOptions options, Error *error) {
    Scene scene;
    if (!scene_parse_within(&scene, text->name, text->text, text->size, options.max_bodies, error))
        return false;
    bool created = game_create(game, &scene, options, error);
    scene_free(&scene);
    return created;
}

void game_destroy(Game *game) {
    tp_world_destroy(game->world);
    array_free(&game->entities);
    array_free(&game->live_shots);
    array_free(&game->live_props);
    array_free(&game->materials);
    array_free(&game->spawned);
    array_free(&game->removed);
    array_free(&game->blasts);
    array_free(&game->pushes);
    array_free(&game->shots);
    array_free(&game->free_ids);
    array_free(&game->script);
    array_free(&game->moved);
    array_free(&game->struck);
    *game = (Game){0};
}

static EntityState entity_state(const tp_body_state *body) {
    return (EntityState){
        .id = (EntityId)body->user_data,
        .pose = {vec3_from_physics(body->position), quat_from_physics(body->orientation)},
        .velocity = vec3_from_physics(body->velocity),
        .angular_velocity = vec3_from_physics(body->angular_velocity),
        .awake = body->awake};
}

void game_list_moved(Game *game, EntityStates *states) {
    size_t count = tp_world_moved_bodies(game->world, game->moved.items, game->moved.capacity);
    if (count > game->moved.capacity) {
        array_reserve(&game->moved, count);
        tp_world_moved_bodies(game->world, game->moved.items, count);
    }
    array_clear(states);
    array_reserve(states, count);
    for (size_t i = 0; i < count; i++) {
        EntityState state = entity_state(&game->moved.items[i]);
        if (game->entities.items[state.id].is_alive) states->items[states->count++] = state;
    }
}

EntityState game_entity_state(const Game *game, EntityId id) {
    assert(id < game->entities.count && game->entities.items[id].is_alive);
    tp_body_state body;
    tp_body_get_state(game->world, game->entities.items[id].body, &body);
    return entity_state(&body);
}

const Shot *game_shot(const Game *game, EntityId id) {
    assert(id < game->entities.count);
    if (id < game->body_count || game->entities.items[id].is_prop) return NULL;
    return &game->shots.items[id - game->body_count];
}

bool game_has_body(const Game *game, EntityId id) {
    return id < game->entities.count && game->entities.items[id].is_alive && !game_shot(game, id);
}

uint64_t game_hash(const Game *game) {
    return tp_world_hash(game->world);
}
