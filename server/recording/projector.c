#include "server/recording/projector.h"

#include <assert.h>

#include "server/recording/journal.h"

/// The format's own limit, which leaves MAX_REUSED_IDS room to change.
enum { MAX_STORED_IDS = 65536 };
static_assert(MAX_REUSED_IDS <= MAX_STORED_IDS, "every shot and prop can be in a keyframe");

Projector projector_start(RecordingReader *reader) {
    return (Projector){.reader = reader};
}

static void take_new_shot(Cursor *in, uint64_t tick, uint64_t world_start, ProjectedEntity *shot) {
    *shot = (ProjectedEntity){.exists = true};
    shot->type = (ShotType)cursor_varint(in, SHOT_TYPE_COUNT - 1);
    shot->owner = (uint32_t)cursor_varint(in, UINT32_MAX);
    shot->number = cursor_varint(in, INT64_MAX);
    shot->birth_tick = tick - cursor_varint(in, tick - world_start);
    pose_take_change(in, &shot->to);
}

/// It is shown from this keyframe on.
static void take_new_prop(Cursor *in, uint64_t tick, ProjectedEntity *entity) {
    *entity = (ProjectedEntity){.exists = true, .is_prop = true, .birth_tick = tick};
    GameCommand spawn = {GAME_COMMAND_SPAWN, .prop = journal_take_look(in)};
    if (!game_command_is_valid(&spawn)) in->has_failed = true;
    entity->prop = spawn.prop;
}

/// The entity had its last pose at the tick `start`.
static void take_entry(RecordingReader *reader, EntityId id, uint64_t start,
                       ProjectedEntity *entity) {
    Cursor *in = &reader->rest, after_kind = *in;
    uint64_t kind = cursor_fixed(&after_kind, 1), tick = reader->head.tick;
    bool is_reused = id >= reader->world.body_count, is_full = reader->head.type == CHUNK_FULL;
    if (kind == ENTRY_GONE) {
        *in = after_kind;
        entity->exists = false;
        return;
    }
    if (kind == ENTRY_NEW_SHOT && is_reused) {
        *in = after_kind;
        take_new_shot(in, tick, reader->world.start, entity);
        if (!is_full) start = entity->birth_tick;
    } else if (kind == ENTRY_NEW_PROP && is_reused) {
        *in = after_kind;
        take_new_prop(in, tick, entity);
        start = tick;
    } else if (is_full && !is_reused) {
        entity->exists = true;
    }
    if (!entity->exists) in->has_failed = true;
    entity->from = entity->to;
    entity->from_tick = start;
    entity->to_tick = tick;
    pose_take_change(in, &entity->to);
}

static bool take_keyframe(Projector *projector, uint64_t start, Error *error) {
    RecordingReader *reader = projector->reader;
    Cursor *in = &reader->rest;
    uint32_t id_count = reader->world.body_count + MAX_STORED_IDS;
    for (EntityId id = 0; in->left > 0 && !in->has_failed; id++) {
        id += (EntityId)cursor_varint(in, id_count);
        if (id >= id_count) in->has_failed = true;
        if (in->has_failed) break;
        if (id >= projector->entities.count) array_resize(&projector->entities, id + 1);
        take_entry(reader, id, start, &projector->entities.items[id]);
    }
    projector->known_until = reader->head.tick;
    if (!in->has_failed) return true;
    error_set(error, "a keyframe is malformed, or needs a newer Topple; %s wrote it",
              reader->release);
    return recording_blame(reader, error);
}

Playback projector_next(Projector *projector, Error *error) {
    RecordingReader *reader = projector->reader;
    while (projector->tick == projector->known_until) {
        if (projector->has_waiting_moves) {
            projector->has_waiting_moves = false;
            if (!take_keyframe(projector, reader->moves_start, error)) return PLAYBACK_BAD_FILE;
            continue;
        }
        bool is_new_world = reader->last_type == CHUNK_WORLD;
        bool has_gone_back = reader->last_type == CHUNK_BACK;
        if (!recording_next(reader, error)) return PLAYBACK_BAD_FILE;
        switch (reader->head.type) {
        case CHUNK_DONE: return PLAYBACK_ENDED;
        case CHUNK_WORLD:
            array_clear(&projector->entities);
            projector->undone = 0;
            break;
        case CHUNK_TICKS: projector->known_until = reader->head.tick; break;
        case CHUNK_MOVES:  // nothing moved until it starts, and those ticks come first
            projector->known_until = reader->moves_start;
            projector->has_waiting_moves = true;
            break;
        case CHUNK_FULL:  // any later one repeats what is known, for those who seek
            if (!is_new_world && !has_gone_back) break;
            array_clear(&projector->entities);
            projector->tick = reader->head.tick;
            projector->undone = reader->world.undone;
            if (!take_keyframe(projector, projector->tick, error)) return PLAYBACK_BAD_FILE;
            return is_new_world ? PLAYBACK_NEW_WORLD : PLAYBACK_REWOUND;
        default: break;
        }
    }
    projector->tick++;
    return PLAYBACK_TICK;
}

uint64_t projector_game_tick(const Projector *projector) {
    const RecordedWorld *world = &projector->reader->world;
    return world->first_tick + (projector->tick - world->start - projector->undone);
}

/// The turn from one orientation to another, as its axis times its angle.
static Vec3 turn_between(Quat from, Quat to) {
    Quat q = quat_mul(to, quat_conjugate(from));
    Vec3 axis = vec3_scale(vec3(q.x, q.y, q.z), q.w < 0 ? -1 : 1);
    float sine = vec3_length(axis);
    return sine > 0 ? vec3_scale(axis, 2 * atan2f(sine, fabsf(q.w)) / sine) : axis;
}

bool projector_entity_state(const Projector *projector, EntityId id, EntityState *state) {
    if (id >= projector->entities.count) return false;
    const ProjectedEntity *entity = &projector->entities.items[id];
    if (!entity->exists || projector->tick < entity->birth_tick) return false;
    Pose from = pose_decode(&entity->from), to = pose_decode(&entity->to);
    *state = (EntityState){.id = id, .pose = to};
    if (projector->tick > entity->to_tick || entity->from_tick == entity->to_tick) return true;

    float ticks = (float)(entity->to_tick - entity->from_tick);
    float fraction = (float)(projector->tick - entity->from_tick) / ticks;
    float rate = TICKS_PER_SECOND / ticks;
    state->pose = (Pose){vec3_lerp(from.position, to.position, fraction),
                         quat_nlerp(from.orientation, to.orientation, fraction)};
    state->velocity = vec3_scale(vec3_sub(to.position, from.position), rate);
    state->angular_velocity = vec3_scale(turn_between(from.orientation, to.orientation), rate);
    state->awake = true;
    return true;
}

void projector_free(Projector *projector) {
    array_free(&projector->entities);
}
