#include "server/game/game.h"

#include <assert.h>

#include "common/protocol/limits.h"
#include "server/game/blast.h"
#include "server/game/convert.h"

static_assert(TICKS_PER_SECOND == TP_STEPS_PER_SECOND, "a tick is one step");
static_assert(SCENE_MAX_BODIES + MAX_SHOTS <= TP_MAX_BODIES, "the physics has room for everything");

static void add_entity(Game *game, EntityId id, tp_body_def def, uint32_t colour) {
    def.user_data = id;
    Entity *entity = &game->entities.items[id];
    *entity = (Entity){.shape = def.shape,
                       .body = tp_world_add_body(game->world, &def),
                       .mass = def.mass,
                       .generation = entity->generation + 1,
                       .colour = colour,
                       .is_static = def.is_static,
                       .is_alive = true};
    assert(tp_world_has_body(game->world, entity->body));
}

static void mark_removed(Game *game, EntityId id) {
    game->entities.items[id].is_alive = false;
    array_push(&game->removed, id);
    const Shot *shot = game_shot(game, id);
    if (shot && shot->firing.owner != NO_PLAYER) game->player_shot_room++;
}

static tp_body_def shot_body(const Firing *firing) {
    const ShotSpec *spec = shot_spec(firing->type);
    tp_body_def def = tp_body_def_default();
    def.shape = tp_sphere(spec->radius);
    def.position = vec3_to_physics(firing->camera.position);
    def.velocity = vec3_to_physics(shot_muzzle_velocity(firing->type, firing->camera.orientation));
    def.acceleration = vec3_to_physics(spec->acceleration);
    def.feels_gravity = false;
    def.can_sleep = false;
    def.mass = spec->mass;
    def.friction = SHOT_FRICTION;
    def.restitution = SHOT_RESTITUTION;
    def.linear_damping = spec->linear_damping;
    def.angular_damping = SHOT_ANGULAR_DAMPING;
    return def;
}

static EntityId take_shot_id(Game *game) {
    if (game->free_ids.count > 0) return array_pop(&game->free_ids);
    array_push(&game->entities, (Entity){0});
    array_push(&game->shots, (Shot){0});
    return (EntityId)(game->entities.count - 1);
}

static void fire(Game *game, const Firing *firing, uint64_t number) {
    EntityId id = take_shot_id(game);
    add_entity(game, id, shot_body(firing), NO_COLOUR);
    game->shots.items[id - game->body_count] = (Shot){*firing, game->tick, number};
    array_push(&game->live_shots, id);
    array_push(&game->spawned, id);
}

static void fire_scripted_shots(Game *game) {
    for (; game->script_fired < game->script.count; game->script_fired++) {
        const SceneShot *shot = &game->script.items[game->script_fired];
        if (shot->tick > game->tick - game->first_tick) break;
        fire(game, &(Firing){shot->type, NO_PLAYER, shot->index, shot->camera}, shot->index);
    }
}

static bool firing_is_valid(const Firing *firing) {
    tp_body_def camera = tp_body_def_default();
    camera.position = vec3_to_physics(firing->camera.position);
    camera.orientation = quat_to_physics(firing->camera.orientation);
    return (unsigned)firing->type < SHOT_TYPE_COUNT && firing->owner != NO_PLAYER
           && !tp_body_def_check(&camera).field;
}

bool game_command_is_valid(const GameCommand *command) {
    switch (command->kind) {
    case GAME_COMMAND_FIRE: return firing_is_valid(&command->fire);
    }
    return false;
}

static void apply_command(Game *game, const GameCommand *command) {
    switch (command->kind) {
    case GAME_COMMAND_FIRE:
        assert(command->fire.owner != NO_PLAYER);
        if (game->player_shot_room == 0) break;
        game->player_shot_room--;
        fire(game, &command->fire, game->script.count + game->player_shots_fired++);
        break;
    }
}

static void forget_last_step(Game *game) {
    for (size_t i = 0; i < game->removed.count; i++)
        if (game_shot(game, game->removed.items[i]))
            array_push(&game->free_ids, game->removed.items[i]);
    array_clear(&game->removed);
    array_clear(&game->spawned);
    array_clear(&game->blasts);
    array_clear(&game->pushes);
}

static void remove_lost_bodies(Game *game) {
    size_t count;
    const tp_body_state *lost = tp_world_lost_bodies(game->world, &count);
    for (size_t i = 0; i < count; i++) mark_removed(game, (EntityId)lost[i].user_data);
}

static void remove_shot(Game *game, EntityId id) {
    tp_world_remove_body(game->world, game->entities.items[id].body);
    mark_removed(game, id);
}

static void note_if_fireball(Game *game, uint64_t id) {
    const Shot *shot = game_shot(game, (EntityId)id);
    if (shot && shot->firing.type == SHOT_FIREBALL) array_push(&game->struck, (EntityId)id);
}

static int by_id(const void *first, const void *second) {
    const EntityId *a = first, *b = second;
    return (*a > *b) - (*a < *b);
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
        remove_shot(game, id);
        array_push(&game->blasts, blast);
        blast_push_bodies(game, &blast);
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
            remove_shot(game, id);
    }
    game->live_shots.count = kept;
}

void game_step(Game *game, const GameCommands *commands) {
    forget_last_step(game);
    for (size_t i = 0; commands && i < commands->count; i++)
        apply_command(game, &commands->items[i]);
    tp_world_step(game->world);
    game->tick++;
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

    *game = (Game){.tick = options.first_tick,
                   .first_tick = options.first_tick,
                   .gravity = vec3_from_physics(def.gravity),
                   .has_ground = def.has_ground,
                   .start_view = scene->start_view,
                   .challenge = scene->challenge,
                   .blast = scene->blast,
                   .threads = def.threads,
                   .iterations = def.iterations,
                   .body_count = (uint32_t)scene->bodies.count,
                   .player_shot_room = MAX_SHOTS - scene_peak_shots(scene),
                   .world = tp_world_create(&def)};
    array_reserve(&game->entities, scene->bodies.count + MAX_SHOTS);
    array_resize(&game->entities, scene->bodies.count);
    for (EntityId id = 0; id < game->body_count; id++)
        add_entity(game, id, scene->bodies.items[id].def, scene->bodies.items[id].colour);
    for (size_t i = 0; i < scene->shots.count; i++)
        array_push(&game->script, scene->shots.items[i]);
    fire_scripted_shots(game);
    return true;
}

bool game_create_from_text(Game *game, const SceneText *text, GameOptions options, Error *error) {
    Scene scene;
    if (!scene_parse(&scene, text->name, text->text, text->size, error)) return false;
    bool created = game_create(game, &scene, options, error);
    scene_free(&scene);
    return created;
}

void game_destroy(Game *game) {
    tp_world_destroy(game->world);
    array_free(&game->entities);
    array_free(&game->live_shots);
    array_free(&game->spawned);
    array_free(&game->removed);
    array_free(&game->blasts);
    array_free(&game->pushes);
    array_free(&game->shots);
    array_free(&game->free_ids);
    array_free(&game->script);
    array_free(&game->moved);
    array_free(&game->reached);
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
    return id < game->body_count ? NULL : &game->shots.items[id - game->body_count];
}

uint64_t game_hash(const Game *game) {
    return tp_world_hash(game->world);
}
