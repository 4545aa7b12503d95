#include "server/game/entities.h"

#include <assert.h>
#include <string.h>

#include "server/scene/convert.h"

void entities_add(Game *game, EntityId id, tp_body_def def, uint32_t colour) {
    Material own = {def.friction, def.restitution, def.linear_damping, def.angular_damping};
    game->materials.items[id] = own;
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

static void unlist_prop(EntityIds *props, EntityId id) {
    size_t place = 0;
    while (props->items[place] != id) place++;
    props->count--;
    memmove(&props->items[place], &props->items[place + 1], (props->count - place) * sizeof id);
}

void entities_mark_removed(Game *game, EntityId id) {
    if (game->entities.items[id].is_prop) unlist_prop(&game->live_props, id);
    game->entities.items[id].is_alive = false;
    array_push(&game->removed, id);
    const Shot *shot = game_shot(game, id);
    if (shot && shot->firing.owner != NO_PLAYER) game->player_shot_room++;
}

void entities_remove(Game *game, EntityId id) {
    tp_world_remove_body(game->world, game->entities.items[id].body);
    entities_mark_removed(game, id);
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

static EntityId take_id(Game *game) {
    if (game->free_ids.count > 0) return array_pop(&game->free_ids);
    array_push(&game->entities, (Entity){0});
    array_push(&game->materials, (Material){0});
    array_push(&game->shots, (Shot){0});
    return (EntityId)(game->entities.count - 1);
}

void entities_add_shot(Game *game, const Firing *firing, uint64_t number) {
    EntityId id = take_id(game);
    entities_add(game, id, shot_body(firing), NO_COLOUR);
    game->shots.items[id - game->body_count] = (Shot){*firing, game->tick, number};
    array_push(&game->live_shots, id);
    array_push(&game->spawned, id);
}

EntityId entities_add_prop(Game *game, tp_body_def def, uint32_t colour) {
    EntityId id = take_id(game);
    entities_add(game, id, def, colour);
    game->entities.items[id].is_prop = true;
    array_push(&game->live_props, id);
    array_push(&game->spawned, id);
    return id;
}

void entities_open_tick(Game *game) {
    if (game->is_tick_open) return;
    game->is_tick_open = true;
    for (size_t i = 0; i < game->removed.count; i++) {
        EntityId id = game->removed.items[i];
        if (id >= game->body_count) array_push(&game->free_ids, id);
        game->prop_room += game->entities.items[id].is_prop;
    }
    array_clear(&game->removed);
    array_clear(&game->spawned);
    array_clear(&game->blasts);
    array_clear(&game->pushes);
}
