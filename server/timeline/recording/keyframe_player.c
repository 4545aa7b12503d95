#include "server/timeline/recording/keyframe_player.h"

#include <assert.h>

#include "server/timeline/recording/journal.h"

static_assert(MAX_REUSED_IDS <= MAX_STORED_IDS, "every shot and prop can be in a keyframe");

KeyframePlayer keyframe_player_start(RecordingReader *reader) {
    return (KeyframePlayer){.reader = reader};
}

static void take_new_shot(Cursor *in, uint64_t tick, uint64_t max_age, KeyframeEntity *shot) {
    *shot = (KeyframeEntity){.exists = true};
    shot->type = (ShotType)cursor_varint(in, SHOT_TYPE_COUNT - 1);
    shot->owner = (uint32_t)cursor_varint(in, UINT32_MAX);
    shot->number = cursor_varint(in, INT64_MAX);
    shot->birth_tick = (int64_t)(tick - cursor_varint(in, max_age));
    pose_take_change(in, &shot->to);
}

/// It is shown from this keyframe on.
static void take_new_prop(Cursor *in, uint64_t tick, KeyframeEntity *entity) {
    *entity = (KeyframeEntity){.exists = true, .is_prop = true, .birth_tick = (int64_t)tick};
    GameCommand spawn = {GAME_COMMAND_SPAWN, .prop = journal_take_shape(in)};
    if (!game_command_is_valid(&spawn)) in->has_failed = true;
    entity->prop = spawn.prop;
}

/// The entity had its last pose at the tick `start`.
static void take_entry(RecordingReader *reader, EntityId id, uint64_t start,
                       KeyframeEntity *entity) {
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
        uint64_t earlier_steps = is_full ? reader->world.steps_before : 0;
        take_new_shot(in, tick, tick - reader->world.start + earlier_steps, entity);
        if (!is_full) start = (uint64_t)entity->birth_tick;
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

static void take_joint(KeyframePlayer *player, JointId id) {
    Cursor *in = &player->reader->rest;
    uint64_t kind = cursor_fixed(in, 1), tick = player->reader->head.tick;
    KeyframeJoint joint = {kind != ENTRY_GONE, .break_tick = UINT64_MAX};
    if (kind == ENTRY_BROKEN_JOINT) {
        joint.break_tick = tick - cursor_varint(in, tick);
        joint.force = cursor_float(in);
        if (!isfinite(joint.force) || joint.force < 0) in->has_failed = true;
    } else if (kind != ENTRY_JOINT && kind != ENTRY_GONE) {
        in->has_failed = true;
    }
    if (id >= player->joints.count) array_resize(&player->joints, id + 1);
    player->joints.items[id] = joint;
}

static bool take_keyframe(KeyframePlayer *player, uint64_t start, Error *error) {
    RecordingReader *reader = player->reader;
    Cursor *in = &reader->rest;
    uint32_t first_joint = reader->world.body_count + MAX_STORED_IDS;
    uint32_t id_count = first_joint + SCENE_MAX_JOINTS;
    for (EntityId id = 0; in->left > 0 && !in->has_failed; id++) {
        id += (EntityId)cursor_varint(in, id_count);
        if (id >= id_count) in->has_failed = true;
        if (in->has_failed) break;
        if (id >= first_joint) {
            take_joint(player, id - first_joint);
            continue;
        }
        if (id >= player->entities.count) array_resize(&player->entities, id + 1);
        take_entry(reader, id, start, &player->entities.items[id]);
    }
    player->known_until = reader->head.tick;
    if (!in->has_failed) return true;
    error_set(error, "a keyframe is malformed, or needs a newer Topple; %s wrote it",
              reader->release);
    return recording_locate_error(reader, error);
}

ReplayResult keyframe_player_next(KeyframePlayer *player, Error *error) {
    RecordingReader *reader = player->reader;
    while (player->tick == player->known_until) {
        if (player->has_waiting_moves) {
            player->has_waiting_moves = false;
            if (!take_keyframe(player, reader->moves_start, error)) return REPLAY_BAD_FILE;
            continue;
        }
        bool is_new_world = reader->last_type == CHUNK_WORLD;
        bool has_gone_back = reader->last_type == CHUNK_BACK;
        if (!recording_next(reader, error)) return REPLAY_BAD_FILE;
        switch (reader->head.type) {
        case CHUNK_DONE: return REPLAY_ENDED;
        case CHUNK_WORLD:
            array_clear(&player->entities);
            array_clear(&player->joints);
            player->undone = 0;
            break;
        case CHUNK_TICKS: player->known_until = reader->head.tick; break;
        case CHUNK_MOVES:  // nothing moved until it starts, and those ticks come first
            player->known_until = reader->moves_start;
            player->has_waiting_moves = true;
            break;
        case CHUNK_FULL:  // any later one repeats what is known, for those who seek
            if (!is_new_world && !has_gone_back) break;
            array_clear(&player->entities);
            array_clear(&player->joints);
            player->tick = reader->head.tick;
            player->undone = reader->world.undone;
            if (!take_keyframe(player, player->tick, error)) return REPLAY_BAD_FILE;
            return is_new_world ? REPLAY_NEW_WORLD : REPLAY_REWOUND;
        default: break;
        }
    }
    player->tick++;
    return REPLAY_TICK;
}

uint64_t keyframe_player_game_tick(const KeyframePlayer *player) {
    const RecordedWorld *world = &player->reader->world;
    return world->first_tick + world->steps_before + (player->tick - world->start - player->undone);
}

/// The turn from one orientation to another, as its axis times its angle.
static Vec3 turn_between(Quat from, Quat to) {
    Quat q = quat_mul(to, quat_conjugate(from));
    Vec3 axis = vec3_scale(vec3(q.x, q.y, q.z), q.w < 0 ? -1 : 1);
    float sine = vec3_length(axis);
    return sine > 0 ? vec3_scale(axis, 2 * atan2f(sine, fabsf(q.w)) / sine) : axis;
}

bool keyframe_player_entity_state(const KeyframePlayer *player, EntityId id, EntityState *state) {
    if (id >= player->entities.count) return false;
    const KeyframeEntity *entity = &player->entities.items[id];
    if (!entity->exists || (int64_t)player->tick < entity->birth_tick) return false;
    Pose from = pose_decode(&entity->from), to = pose_decode(&entity->to);
    *state = (EntityState){.id = id, .pose = to};
    if (player->tick > entity->to_tick || entity->from_tick == entity->to_tick) return true;

    float ticks = (float)(entity->to_tick - entity->from_tick);
    float fraction = (float)(player->tick - entity->from_tick) / ticks;
    float rate = TICKS_PER_SECOND / ticks;
    const RecordedWorld *world = &player->reader->world;
    Vec3 centre = id < world->centres.count ? world->centres.items[id] : vec3(0, 0, 0);
    Vec3 start = vec3_add(from.position, quat_rotate(from.orientation, centre));
    Vec3 end = vec3_add(to.position, quat_rotate(to.orientation, centre));
    Quat turn = quat_nlerp(from.orientation, to.orientation, fraction);
    state->pose =
        (Pose){vec3_sub(vec3_lerp(start, end, fraction), quat_rotate(turn, centre)), turn};
    state->velocity = vec3_scale(vec3_sub(end, start), rate);
    state->angular_velocity = vec3_scale(turn_between(from.orientation, to.orientation), rate);
    state->awake = true;
    return true;
}

JointStatus keyframe_player_joint(const KeyframePlayer *player, JointId id, float *force) {
    *force = 0;
    if (id >= player->joints.count || !player->joints.items[id].exists) return JOINT_REMOVED;
    const KeyframeJoint *joint = &player->joints.items[id];
    if (player->tick == joint->break_tick) *force = joint->force;
    return player->tick >= joint->break_tick ? JOINT_BROKEN : JOINT_WHOLE;
}

void keyframe_player_free(KeyframePlayer *player) {
    array_free(&player->joints);
    array_free(&player->entities);
}
