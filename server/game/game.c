#include "server/game/game.h"

#include <assert.h>

#include "common/protocol/limits.h"
#include "server/game/bonds.h"
#include "server/scene/convert.h"

static_assert(TICKS_PER_SECOND == TP_STEPS_PER_SECOND, "a tick is one step");
static_assert(SCENE_MAX_BODIES + MAX_REUSED_IDS <= TP_MAX_BODIES,
              "the physics has room for everything");
static_assert(SCENE_MAX_JOINTS + SCENE_MAX_BODIES <= TP_MAX_JOINTS, "locked axes take a joint");

static void remove_body(Game *game, EntityId id) {
    entities_remove(&game->entities, game->world, id);
    joints_note_removed(&game->joints, id);
}

// ---- Commands ----

static void fire(Game *game, const Firing *firing) {
    assert(firing->owner != NO_PLAYER);
    Shot shot = {*firing, game->tick, game->script.count + game->player_shots_fired};
    if (entities_add_shot(&game->entities, game->world, &shot) != NO_ENTITY)
        game->player_shots_fired++;
}

static void update_material(Game *game, EntityId id) {
    Material material = material_under(&game->world_settings, game->entities.materials.items[id]);
    tp_body_set_material(game->world, game->entities.items[id].body, material.friction,
                         material.restitution);
}

static void set_world_settings(Game *game, const WorldSettings *settings) {
    bool changes_materials = !world_settings_have_same_materials(settings, &game->world_settings);
    game->world_settings = *settings;

    tp_world_def def = tp_world_get_def(game->world);
    Material ground = material_under(settings, game->ground);
    def.gravity = vec3_to_physics(settings->gravity);
    def.iterations = (int)settings->iterations;
    def.ground_friction = ground.friction;
    def.ground_restitution = ground.restitution;
    double before = tp_world_totals(game->world).potential_energy;
    tp_world_tune(game->world, &def);
    game->lab_energy += tp_world_totals(game->world).potential_energy - before;

    for (EntityId id = 0; changes_materials && id < game->entities.count; id++)
        if (game_has_body(game, id)) update_material(game, id);
}

static void spawn(Game *game, const Prop *prop) {
    EntityId id = entities_add_prop(&game->entities, game->world, prop);
    if (id == NO_ENTITY) return;
    update_material(game, id);
    if (!prop->is_static)
        game->lab_energy -=
            (double)prop->mass * (double)vec3_dot(game->world_settings.gravity, prop->position);
}

static void pull(Game *game, const Grip *grip) {
    if (!game_has_body(game, grip->id) || !entity_is_dynamic(&game->entities.items[grip->id]))
        return;
    game->lab_energy +=
        grip_pull(grip, &game->entities.items[grip->id], game->world, game->world_settings.gravity);
}

void game_begin_tick(Game *game) {
    if (game->is_tick_open) return;
    game->is_tick_open = true;
    entities_begin_tick(&game->entities);
    joints_begin_tick(&game->joints);
    array_clear(&game->explosives.ignitions);
    array_clear(&game->blasts);
    array_clear(&game->pushes);
}

void game_apply(Game *game, const GameCommand *command) {
    game_begin_tick(game);
    switch (command->kind) {
    case GAME_COMMAND_FIRE: fire(game, &command->fire); break;
    case GAME_COMMAND_SET_WORLD_SETTINGS: set_world_settings(game, &command->world_settings); break;
    case GAME_COMMAND_SPAWN: spawn(game, &command->prop); break;
    case GAME_COMMAND_DELETE:
        if (game_has_body(game, command->deleted)) remove_body(game, command->deleted);
        break;
    case GAME_COMMAND_GRIP: pull(game, &command->grip); break;
    }
}

// ---- Blasts: of fireballs at their first hit, and of explosive bodies ----

static void burst(Game *game, EntityId id, BlastSpec spec) {
    Vec3 centre = entity_centre(&game->entities.items[id], game_entity_state(game, id).pose);
    Blast blast = {id, centre, spec};
    remove_body(game, id);
    array_push(&game->blasts, blast);
    size_t first = game->pushes.count;
    blast_push(&blast, &game->entities, game->world, &game->pushes);
    for (size_t i = first; i < game->pushes.count; i++)
        explosives_feel_push(&game->explosives, &game->pushes.items[i], game->tick);
}

static void list_if_fireball(const Game *game, uint64_t id, EntityIds *list) {
    const Shot *shot = game_shot(game, (EntityId)id);
    if (shot && shot->firing.type == SHOT_FIREBALL) array_push(list, (EntityId)id);
}

static int by_id(const void *first, const void *second) {
    const EntityId *a = first, *b = second;
    return (*a > *b) - (*a < *b);
}

/// Those that hit something in the last step.
static void burst_fireballs(Game *game) {
    size_t count;
    const tp_contact_event *events = tp_world_contact_events(game->world, &count);
    EntityIds hits = {0};
    for (size_t i = 0; i < count; i++) {
        if (events[i].a.generation != 0) list_if_fireball(game, events[i].user_data_a, &hits);
        list_if_fireball(game, events[i].user_data_b, &hits);
    }
    if (hits.count > 0) qsort(hits.items, hits.count, sizeof(EntityId), by_id);
    for (size_t i = 0; i < hits.count && game->blasts.count < MAX_BLASTS_PER_STEP; i++)
        if (game->entities.items[hits.items[i]].is_alive) burst(game, hits.items[i], game->blast);
    array_free(&hits);
}

static void burst_explosives(Game *game) {
    EntityId due[MAX_BLASTS_PER_STEP];
    size_t count = explosives_take_due(&game->explosives, &game->entities, game->tick, due,
                                       MAX_BLASTS_PER_STEP - game->blasts.count);
    for (size_t i = 0; i < count; i++)
        burst(game, due[i], explosives_describe(&game->explosives, due[i], game->tick).blast);
}

// ---- A step ----

/// The path is that of the origin, and a velocity is that of the centre of mass, which goes round
/// it.
static Vec3 velocity_to_reach(const Entity *entity, const EntityState *state, Vec3 origin) {
    Pose next = {origin, state->pose.orientation};
    float spin = vec3_length(state->angular_velocity);
    if (spin > 0)
        next.orientation =
            quat_mul(quat_from_axis_angle(vec3_scale(state->angular_velocity, 1 / spin),
                                          spin * TICK_SECONDS),
                     next.orientation);
    return vec3_scale(vec3_sub(entity_centre(entity, next), entity_centre(entity, state->pose)),
                      TICKS_PER_SECOND);
}

/// Each aims at where its path will be after the step, so that no rounding adds up.
static void follow_paths(Game *game) {
    uint64_t ticks = game->tick - game->first_tick;
    for (size_t i = 0; i < game->paths.count; i++) {
        const BodyPath *path = &game->paths.items[i];
        if (!game_has_body(game, path->body)) continue;
        EntityState state = game_entity_state(game, path->body);
        Vec3 next = path_position_at(path, ticks + 1), velocity = {0};
        const Entity *entity = &game->entities.items[path->body];
        bool swings = entity->shape.geometry && vec3_length(state.angular_velocity) > 0;
        if (swings || vec3_distance(next, path_position_at(path, ticks)) > 0)
            velocity = velocity_to_reach(entity, &state, next);
        if (vec3_distance(velocity, state.velocity) > 0)  // or what stands on it could not sleep
            tp_body_set_velocity(game->world, entity->body, vec3_to_physics(velocity),
                                 vec3_to_physics(state.angular_velocity));
    }
}

static void remove_lost_bodies(Game *game) {
    size_t count;
    const tp_body_state *lost = tp_world_lost_bodies(game->world, &count);
    for (size_t i = 0; i < count; i++) remove_body(game, (EntityId)lost[i].user_data);
}

static void remove_expired_shots(Game *game) {
    Entities *entities = &game->entities;
    for (size_t i = 0; i < entities->live_shots.count; i++) {
        EntityId id = entities->live_shots.items[i];
        if (game->tick - game_shot(game, id)->birth_tick < SHOT_LIFETIME_TICKS) break;
        if (entities->items[id].is_alive) entities_remove(entities, game->world, id);
    }
    entities_prune_shots(entities);
}

static void fire_scripted_shots(Game *game) {
    for (; game->script_fired < game->script.count; game->script_fired++) {
        const SceneShot *next = &game->script.items[game->script_fired];
        if (next->tick > game->tick - game->first_tick) break;
        Shot shot = {{next->type, NO_PLAYER, next->index, next->camera}, game->tick, next->index};
        entities_add_shot(&game->entities, game->world, &shot);
    }
}

void game_step(Game *game, const GameCommands *commands) {
    game_begin_tick(game);
    for (size_t i = 0; commands && i < commands->count; i++) game_apply(game, &commands->items[i]);
    follow_paths(game);
    tp_world_step(game->world);
    game->is_tick_open = false;
    game->tick++;
    game->steps_run++;
    joints_note_broken(&game->joints, game->world);
    remove_lost_bodies(game);
    explosives_feel_blows(&game->explosives, &game->entities, game->world, game->tick);
    if (game->blast.radius > 0) burst_fireballs(game);
    burst_explosives(game);
    remove_expired_shots(game);
    fire_scripted_shots(game);
}

// ---- Creating and copying ----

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
               .body_count = (uint32_t)scene->bodies.count,
               .world = tp_world_create(&def)};
    entities_create(&game->entities, game->world, scene);
    if (options.is_posed)
        bonds_forgo(game->world);
    else
        bonds_create(game->world, scene);
    game->bond_count = (uint32_t)tp_world_bond_count(game->world);
    joints_create(&game->joints, game->world, scene, &game->entities);
    explosives_create(&game->explosives, scene, game->tick);
    array_assign(&game->paths, &scene->paths);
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
    entities_destroy(&game->entities);
    joints_destroy(&game->joints);
    explosives_destroy(&game->explosives);
    array_free(&game->paths);
    array_free(&game->blasts);
    array_free(&game->pushes);
    array_free(&game->script);
    array_free(&game->moved);
    *game = (Game){0};
}

static void copy_state(Game *to, const Game *from) {
    Game own = *to;
    *to = *from;
    to->world = own.world;
    to->threads = own.threads;
    to->steps_run = own.steps_run;
    to->moved = own.moved;
    to->entities = own.entities;
    to->joints = own.joints;
    to->explosives = own.explosives;
    to->paths = own.paths;
    to->script = own.script;
    to->blasts = own.blasts;
    to->pushes = own.pushes;
    tp_world_copy(to->world, from->world);
    entities_copy(&to->entities, &from->entities);
    joints_copy(&to->joints, &from->joints);
    explosives_copy(&to->explosives, &from->explosives);
    array_assign(&to->paths, &from->paths);
    array_assign(&to->script, &from->script);
    array_assign(&to->blasts, &from->blasts);
    array_assign(&to->pushes, &from->pushes);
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

// ---- Reading ----

void game_list_moved(Game *game, EntityStates *states) {
    size_t count = tp_world_moved_bodies(game->world, game->moved.items, game->moved.capacity);
    if (count > game->moved.capacity) {
        array_reserve(&game->moved, count);
        tp_world_moved_bodies(game->world, game->moved.items, count);
    }
    array_clear(states);
    array_reserve(states, count);
    for (size_t i = 0; i < count; i++) {
        EntityState state = entity_state_of(&game->moved.items[i]);
        if (game->entities.items[state.id].is_alive) states->items[states->count++] = state;
    }
}

EntityState game_entity_state(const Game *game, EntityId id) {
    assert(id < game->entities.count);
    return entity_state(&game->entities.items[id], game->world);
}

const Shot *game_shot(const Game *game, EntityId id) {
    return entities_shot(&game->entities, id);
}

ShotSpec game_shot_spec(const Game *game, ShotType type) {
    return shot_tuned(&game->entities.tunings, type);
}

bool game_has_body(const Game *game, EntityId id) {
    return id < game->entities.count && game->entities.items[id].is_alive && !game_shot(game, id);
}

float game_joint_force(const Game *game, JointId id) {
    const Joint *joint = &game->joints.items[id];
    tp_joint_state state;
    if (joint->status == JOINT_WHOLE && tp_joint_get_state(game->world, joint->handle, &state))
        return vec3_length(vec3_from_physics(state.force));
    return joint->breaking_force;
}

uint32_t game_broken_bonds(const Game *game) {
    return game->bond_count - (uint32_t)tp_world_bond_count(game->world);
}

uint64_t game_hash(const Game *game) {
    return tp_world_hash(game->world);
}
