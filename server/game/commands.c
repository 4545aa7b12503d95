#include "server/game/commands.h"

#include "server/scene/convert.h"

static bool is_in_world(Vec3 point) {
    return fabsf(point.x) <= TP_WORLD_EXTENT && fabsf(point.y) <= TP_WORLD_EXTENT
           && fabsf(point.z) <= TP_WORLD_EXTENT;
}

static bool firing_is_valid(const Firing *firing) {
    tp_body_def camera = tp_body_def_default();
    camera.position = vec3_to_physics(firing->camera.position);
    camera.orientation = quat_to_physics(firing->camera.orientation);
    return (unsigned)firing->type < SHOT_TYPE_COUNT && firing->owner != NO_PLAYER
           && !tp_body_def_check(&camera).field;
}

static bool world_settings_are_valid(const WorldSettings *settings) {
    tp_world_def def = tp_world_def_default();
    def.gravity = vec3_to_physics(settings->gravity);
    return !tp_world_def_check(&def).field && settings->friction <= TP_MAX_FRICTION
           && settings->restitution <= 1 && settings->iterations >= 1
           && settings->iterations <= TP_MAX_ITERATIONS;
}

static bool prop_is_valid(const Prop *prop) {
    tp_body_def def = prop_body(prop);
    return prop->shape.kind <= TP_CAPSULE && !tp_body_def_check(&def).field && isfinite(prop->mass)
           && (prop->colour <= 0xffffff || prop->colour == NO_COLOUR);
}

bool game_command_is_valid(const GameCommand *command) {
    switch (command->kind) {
    case GAME_COMMAND_FIRE: return firing_is_valid(&command->fire);
    case GAME_COMMAND_SET_WORLD_SETTINGS: return world_settings_are_valid(&command->world_settings);
    case GAME_COMMAND_SPAWN: return prop_is_valid(&command->prop);
    case GAME_COMMAND_DELETE: return true;
    case GAME_COMMAND_GRIP:
        return is_in_world(command->grip.point) && is_in_world(command->grip.target);
    }
    return false;
}

Material material_under(const WorldSettings *settings, Material own) {
    if (settings->friction >= 0) own.friction = settings->friction;
    if (settings->restitution >= 0) own.restitution = settings->restitution;
    return own;
}
