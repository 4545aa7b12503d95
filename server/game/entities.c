#include "server/game/entities.h"

#include <assert.h>
#include <string.h>

#include "server/scene/convert.h"

static void add_body(Entities *entities, tp_world *world, EntityId id, SceneBody body) {
    tp_body_def *def = &body.def;
    def->user_data = id;
    entities->materials.items[id] =
        (Material){def->friction, def->restitution, def->linear_damping, def->angular_damping};
    Entity *entity = &entities->items[id];
    *entity = (Entity){.shape = def->shape,
                       .body = tp_world_add_body(world, def),
                       .centre = shape_centre(def->shape),
                       .mass = def->mass,
                       .mortar = def->mortar,
                       .generation = entity->generation + 1,
                       .colour = body.colour,
                       .finish = body.finish,
                       .is_static = def->is_static,
                       .is_kinematic = def->is_kinematic,
                       .is_alive = true};
    assert(tp_world_has_body(world, entity->body));
}

static void keep_extras(Entities *entities, EntityId id, const tp_body_def *def) {
    if (!physics_vec3_is_zero(def->force) || !physics_vec3_is_zero(def->torque)
        || def->locked_axes != 0 || def->rolling_resistance > 0)
        array_push(&entities->extras, (BodyExtras){id, def->force, def->torque, def->locked_axes,
                                                   def->rolling_resistance});
}

void entities_create(Entities *entities, tp_world *world, const Scene *scene) {
    size_t count = scene->bodies.count;
    *entities = (Entities){.tunings = scene->tunings,
                           .first_reused = (EntityId)count,
                           .player_shot_room = MAX_SHOTS - scene_shots_peak(&scene->shots),
                           .prop_room = MAX_PROPS};
    array_reserve(entities, count + MAX_REUSED_IDS);
    array_reserve(&entities->materials, count + MAX_REUSED_IDS);
    array_resize(entities, count);
    array_resize(&entities->materials, count);
    for (EntityId id = 0; id < count; id++) {
        add_body(entities, world, id, scene->bodies.items[id]);
        keep_extras(entities, id, &scene->bodies.items[id].def);
        geometries_keep(&entities->geometries, entities->items[id].shape);
    }
}

void entities_copy(Entities *to, const Entities *from) {
    array_assign(to, from);
    array_assign(&to->materials, &from->materials);
    array_assign(&to->extras, &from->extras);
    geometries_copy(&to->geometries, &from->geometries);
    array_assign(&to->shots, &from->shots);
    array_assign(&to->free_ids, &from->free_ids);
    array_assign(&to->live_shots, &from->live_shots);
    array_assign(&to->live_props, &from->live_props);
    array_assign(&to->spawned, &from->spawned);
    array_assign(&to->removed, &from->removed);
    to->tunings = from->tunings;
    to->first_reused = from->first_reused;
    to->player_shot_room = from->player_shot_room;
    to->prop_room = from->prop_room;
}

void entities_destroy(Entities *entities) {
    array_free(entities);
    array_free(&entities->materials);
    array_free(&entities->extras);
    geometries_free(&entities->geometries);
    array_free(&entities->shots);
    array_free(&entities->free_ids);
    array_free(&entities->live_shots);
    array_free(&entities->live_props);
    array_free(&entities->spawned);
    array_free(&entities->removed);
}

void entities_begin_tick(Entities *entities) {
    for (size_t i = 0; i < entities->removed.count; i++) {
        EntityId id = entities->removed.items[i];
        if (id >= entities->first_reused) array_push(&entities->free_ids, id);
        entities->prop_room += entities->items[id].is_prop;
    }
    array_clear(&entities->removed);
    array_clear(&entities->spawned);
}

static EntityId spawn(Entities *entities, tp_world *world, SceneBody body) {
    if (entities->free_ids.count == 0) {
        array_push(&entities->free_ids, (EntityId)entities->count);
        array_push(entities, (Entity){0});
        array_push(&entities->materials, (Material){0});
        array_push(&entities->shots, (Shot){0});
    }
    EntityId id = array_pop(&entities->free_ids);
    add_body(entities, world, id, body);
    array_push(&entities->spawned, id);
    return id;
}

static tp_body_def shot_body(const ShotSpec *spec, const Firing *firing) {
    tp_body_def def = tp_body_def_default();
    def.shape = tp_sphere(spec->radius);
    def.position = vec3_to_physics(firing->camera.position);
    def.velocity = vec3_to_physics(shot_muzzle_velocity(spec, firing->camera.orientation));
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

EntityId entities_add_shot(Entities *entities, tp_world *world, const Shot *shot) {
    bool is_players = shot->firing.owner != NO_PLAYER;
    if (is_players && entities->player_shot_room == 0) return NO_ENTITY;
    entities->player_shot_room -= is_players;
    ShotSpec spec = shot_tuned(&entities->tunings, shot->firing.type);
    EntityId id =
        spawn(entities, world, (SceneBody){shot_body(&spec, &shot->firing), .colour = NO_COLOUR});
    entities->shots.items[id - entities->first_reused] = *shot;
    array_push(&entities->live_shots, id);
    return id;
}

tp_body_def prop_body(const Prop *prop) {
    tp_body_def def = tp_body_def_default();
    def.shape = prop->shape;
    def.position = vec3_to_physics(prop->position);
    def.mass = prop->mass;
    def.is_static = prop->is_static;
    return def;
}

EntityId entities_add_prop(Entities *entities, tp_world *world, const Prop *prop) {
    if (entities->prop_room == 0) return NO_ENTITY;
    entities->prop_room--;
    EntityId id = spawn(entities, world, (SceneBody){prop_body(prop), .colour = prop->colour});
    entities->items[id].is_prop = true;
    array_push(&entities->live_props, id);
    return id;
}

static void unlist_prop(EntityIds *props, EntityId id) {
    size_t place = 0;
    while (props->items[place] != id) place++;
    props->count--;
    memmove(&props->items[place], &props->items[place + 1], (props->count - place) * sizeof id);
}

void entities_remove(Entities *entities, tp_world *world, EntityId id) {
    Entity *entity = &entities->items[id];
    tp_world_remove_body(world, entity->body);
    entity->is_alive = false;
    array_push(&entities->removed, id);
    if (entity->is_prop) unlist_prop(&entities->live_props, id);
    const Shot *shot = entities_shot(entities, id);
    if (shot && shot->firing.owner != NO_PLAYER) entities->player_shot_room++;
}

void entities_prune_shots(Entities *entities) {
    EntityIds *live = &entities->live_shots;
    size_t kept = 0;
    for (size_t i = 0; i < live->count; i++)
        if (entities->items[live->items[i]].is_alive) live->items[kept++] = live->items[i];
    live->count = kept;
}

const Shot *entities_shot(const Entities *entities, EntityId id) {
    assert(id < entities->count);
    if (id < entities->first_reused || entities->items[id].is_prop) return NULL;
    return &entities->shots.items[id - entities->first_reused];
}

EntityState entity_state_of(const tp_body_state *body) {
    return (EntityState){
        .id = (EntityId)body->user_data,
        .pose = {vec3_from_physics(body->position), quat_from_physics(body->orientation)},
        .velocity = vec3_from_physics(body->velocity),
        .angular_velocity = vec3_from_physics(body->angular_velocity),
        .awake = body->awake};
}

EntityState entity_state(const Entity *entity, const tp_world *world) {
    assert(entity->is_alive);
    tp_body_state body;
    tp_body_get_state(world, entity->body, &body);
    return entity_state_of(&body);
}
