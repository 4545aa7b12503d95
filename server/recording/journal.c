#include "server/recording/journal.h"

#include <inttypes.h>

/// These numbers are in files, and never change.
enum { STORED_FIRE = 1, FIRE_BYTES = 37 };

static void put_fire(Bytes *out, const Firing *firing) {
    Vec3 p = firing->camera.position;
    Quat q = firing->camera.orientation;
    const float camera[] = {p.x, p.y, p.z, q.x, q.y, q.z, q.w};
    bytes_put_varint(out, STORED_FIRE);
    bytes_put_varint(out, FIRE_BYTES);
    bytes_put_fixed(out, firing->type, 1);
    bytes_put_fixed(out, firing->owner, 4);
    bytes_put_fixed(out, firing->fire_id, 4);
    for (size_t i = 0; i < 7; i++) bytes_put_float(out, camera[i]);
}

static GameCommand take_fire(Cursor *in) {
    Firing firing = {.type = (ShotType)cursor_fixed(in, 1)};
    firing.owner = (uint32_t)cursor_fixed(in, 4);
    firing.fire_id = (uint32_t)cursor_fixed(in, 4);
    float c[7];
    for (size_t i = 0; i < 7; i++) c[i] = cursor_float(in);
    firing.camera = (Pose){{c[0], c[1], c[2]}, {c[3], c[4], c[5], c[6]}};
    return (GameCommand){GAME_COMMAND_FIRE, .fire = firing};
}

void journal_put(Bytes *out, const GameCommand *command) {
    switch (command->kind) {
    case GAME_COMMAND_FIRE: put_fire(out, &command->fire); break;
    default: break;
    }
}

bool journal_take(Cursor *in, GameCommand *command, Error *error) {
    uint64_t kind = cursor_varint(in, UINT64_MAX);
    Cursor fields = cursor_block(in);
    if (in->has_failed) return error_fail(error, "a command is cut short");
    switch (kind) {
    case STORED_FIRE: *command = take_fire(&fields); break;
    default: return error_fail(error, "commands of kind %" PRIu64 " need a newer Topple", kind);
    }
    if (fields.has_failed || fields.left > 0 || !game_command_is_valid(command))
        return error_fail(error, "a command is out of range");
    return true;
}
