#include "server/timeline/recording/journal.h"

#include <inttypes.h>

#include "server/scene/convert.h"

/// These numbers are in files, and never change.
enum { STORED_FIRE = 1, STORED_WORLD_SETTINGS, STORED_SPAWN, STORED_DELETE, STORED_GRIP };
enum { STORED_BOX, STORED_SPHERE, STORED_CAPSULE };

static void put_vector(Bytes *out, Vec3 v) {
    bytes_put_float(out, v.x);
    bytes_put_float(out, v.y);
    bytes_put_float(out, v.z);
}

static Vec3 take_vector(Cursor *in) {
    float x = cursor_float(in), y = cursor_float(in), z = cursor_float(in);
    return vec3(x, y, z);
}

static void put_fire(Bytes *out, const Firing *firing) {
    Quat q = firing->camera.orientation;
    bytes_put_fixed(out, firing->type, 1);
    bytes_put_fixed(out, firing->owner, 4);
    bytes_put_fixed(out, firing->fire_id, 4);
    put_vector(out, firing->camera.position);
    put_vector(out, vec3(q.x, q.y, q.z));
    bytes_put_float(out, q.w);
}

static GameCommand take_fire(Cursor *in) {
    Firing firing = {.type = (ShotType)cursor_fixed(in, 1)};
    firing.owner = (uint32_t)cursor_fixed(in, 4);
    firing.fire_id = (uint32_t)cursor_fixed(in, 4);
    firing.camera.position = take_vector(in);
    Vec3 axis = take_vector(in);
    firing.camera.orientation = (Quat){axis.x, axis.y, axis.z, cursor_float(in)};
    return (GameCommand){GAME_COMMAND_FIRE, .fire = firing};
}

void journal_put_world_settings(Bytes *out, const WorldSettings *world_settings) {
    put_vector(out, world_settings->gravity);
    bytes_put_float(out, world_settings->friction);
    bytes_put_float(out, world_settings->restitution);
    bytes_put_fixed(out, world_settings->iterations, 4);
}

static GameCommand take_world_settings(Cursor *in) {
    WorldSettings world_settings = {.gravity = take_vector(in)};
    world_settings.friction = cursor_float(in);
    world_settings.restitution = cursor_float(in);
    world_settings.iterations = (uint32_t)cursor_fixed(in, 4);
    return (GameCommand){GAME_COMMAND_SET_WORLD_SETTINGS, .world_settings = world_settings};
}

WorldSettings journal_take_world_settings(Cursor *in) {
    GameCommand command = take_world_settings(in);
    if (!game_command_is_valid(&command)) in->has_failed = true;
    return command.world_settings;
}

void journal_put_shape(Bytes *out, const Prop *prop) {
    const tp_shape *shape = &prop->shape;
    if (shape->kind == TP_BOX) {
        bytes_put_fixed(out, STORED_BOX, 1);
        put_vector(out, vec3_from_physics(shape->size));
    } else {
        bytes_put_fixed(out, shape->kind == TP_SPHERE ? STORED_SPHERE : STORED_CAPSULE, 1);
        bytes_put_float(out, shape->radius);
        if (shape->kind == TP_CAPSULE) bytes_put_float(out, shape->length);
    }
    bytes_put_float(out, prop->mass);
    bytes_put_fixed(out, prop->colour, 4);
    bytes_put_fixed(out, prop->is_static, 1);
}

Prop journal_take_shape(Cursor *in) {
    Prop prop = {0};
    uint64_t kind = cursor_varint(in, STORED_CAPSULE);
    if (kind == STORED_BOX) {
        prop.shape = (tp_shape){TP_BOX, .size = vec3_to_physics(take_vector(in))};
    } else {
        float radius = cursor_float(in);
        prop.shape =
            kind == STORED_SPHERE ? tp_sphere(radius) : tp_capsule(radius, cursor_float(in));
    }
    prop.mass = cursor_float(in);
    prop.colour = (uint32_t)cursor_fixed(in, 4);
    prop.is_static = cursor_varint(in, 1);
    return prop;
}

static void put_spawn(Bytes *out, const Prop *prop) {
    journal_put_shape(out, prop);
    put_vector(out, prop->position);
}

static GameCommand take_spawn(Cursor *in) {
    Prop prop = journal_take_shape(in);
    prop.position = take_vector(in);
    return (GameCommand){GAME_COMMAND_SPAWN, .prop = prop};
}

static void put_grip(Bytes *out, const Grip *grip) {
    bytes_put_fixed(out, grip->id, 4);
    put_vector(out, grip->point);
    put_vector(out, grip->target);
}

static GameCommand take_grip(Cursor *in) {
    Grip grip = {.id = (EntityId)cursor_fixed(in, 4)};
    grip.point = take_vector(in);
    grip.target = take_vector(in);
    return (GameCommand){GAME_COMMAND_GRIP, .grip = grip};
}

void journal_put(Bytes *out, const GameCommand *command) {
    static const uint8_t stored[] = {[GAME_COMMAND_FIRE] = STORED_FIRE,
                                     [GAME_COMMAND_SET_WORLD_SETTINGS] = STORED_WORLD_SETTINGS,
                                     [GAME_COMMAND_SPAWN] = STORED_SPAWN,
                                     [GAME_COMMAND_DELETE] = STORED_DELETE,
                                     [GAME_COMMAND_GRIP] = STORED_GRIP};
    bytes_put_varint(out, stored[command->kind]);
    bytes_put_fixed(out, 0, 1);  // its size, which is below 128 and so a varint of one byte
    size_t start = out->count;
    switch (command->kind) {
    case GAME_COMMAND_FIRE: put_fire(out, &command->fire); break;
    case GAME_COMMAND_SET_WORLD_SETTINGS:
        journal_put_world_settings(out, &command->world_settings);
        break;
    case GAME_COMMAND_SPAWN: put_spawn(out, &command->prop); break;
    case GAME_COMMAND_DELETE: bytes_put_fixed(out, command->deleted, 4); break;
    case GAME_COMMAND_GRIP: put_grip(out, &command->grip); break;
    }
    out->items[start - 1] = (uint8_t)(out->count - start);
}

bool journal_take(Cursor *in, GameCommand *command, Error *error) {
    uint64_t kind = cursor_varint(in, UINT64_MAX);
    Cursor fields = cursor_block(in);
    if (in->has_failed) return error_fail(error, "a command is cut short");
    switch (kind) {
    case STORED_FIRE: *command = take_fire(&fields); break;
    case STORED_WORLD_SETTINGS: *command = take_world_settings(&fields); break;
    case STORED_SPAWN: *command = take_spawn(&fields); break;
    case STORED_DELETE:
        *command =
            (GameCommand){GAME_COMMAND_DELETE, .deleted = (EntityId)cursor_fixed(&fields, 4)};
        break;
    case STORED_GRIP: *command = take_grip(&fields); break;
    default: return error_fail(error, "commands of kind %" PRIu64 " need a newer Topple", kind);
    }
    if (fields.has_failed || fields.left > 0 || !game_command_is_valid(command))
        return error_fail(error, "a command is out of range");
    return true;
}
