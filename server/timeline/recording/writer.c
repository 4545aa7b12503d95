#include "server/timeline/recording/writer.h"

#include <assert.h>
#include <string.h>

#include "server/timeline/recording/journal.h"

// A full keyframe is a place to seek to. These keep them to a small part of the file.
enum { MIN_TICKS_BETWEEN_FULL = 600, MOVE_BYTES_PER_FULL_BYTE = 16 };

enum { MAX_SCENE_NAME_BYTES = 4096 };

// ---- Keyframes' entries, at a cost that follows what moves and not the world's size ----

typedef struct {
    Bytes *out;
    EntityId next_id;
} KeyframeEntries;

static void begin_entry(KeyframeEntries *entries, EntityId id) {
    bytes_put_varint(entries->out, id - entries->next_id);
    entries->next_id = id + 1;
}

/// Returns the code of the muzzle.
static PoseCode put_new_shot(Bytes *out, const Shot *shot, uint64_t tick) {
    const PoseCode zero = {0};
    PoseCode muzzle = pose_encode((Pose){shot->firing.camera.position, quat_identity()}, &zero);
    bytes_put_fixed(out, ENTRY_NEW_SHOT, 1);
    bytes_put_varint(out, shot->firing.type);
    bytes_put_varint(out, shot->firing.owner);
    bytes_put_varint(out, shot->number);
    bytes_put_varint(out, tick - shot->birth_tick);
    pose_put_change(out, &zero, &muzzle);
    return muzzle;
}

static void put_new_prop(Bytes *out, const Entity *entity) {
    bytes_put_fixed(out, ENTRY_NEW_PROP, 1);
    journal_put_shape(out, &(Prop){entity->shape, .mass = entity->mass, .colour = entity->colour,
                                   .is_static = entity->is_static});
}

/// Rounding the orientation would move a body that is far from its origin, so the origin makes up
/// for that.
static PoseCode encode_entity(const Entity *entity, Pose pose, const PoseCode *previous) {
    PoseCode code = pose_encode(pose, previous);
    if (!entity->shape.geometry) return code;
    pose.position = vec3_sub(entity_centre(entity, pose),
                             quat_rotate(pose_decode(&code).orientation, entity->centre));
    return pose_encode(pose, previous);
}

/// Writes an entry if one is needed. Returns whether the entity may go on moving.
static bool put_entity(RecordingWriter *writer, const Game *game, EntityId id,
                       KeyframeEntries *entries) {
    const Entity *entity = &game->entities.items[id];
    WrittenEntity *written = &writer->written.items[id];
    if (!entity->is_alive) {
        if (written->generation == 0) return false;
        begin_entry(entries, id);
        bytes_put_fixed(entries->out, ENTRY_GONE, 1);
        written->generation = 0;
        return false;
    }

    EntityState state = game_entity_state(game, id);
    bool is_new = written->generation != entity->generation;
    if (is_new) {
        begin_entry(entries, id);
        const Shot *shot = game_shot(game, id);
        *written = (WrittenEntity){.generation = entity->generation};
        if (shot) written->code = put_new_shot(entries->out, shot, game->tick);
        if (entity->is_prop) put_new_prop(entries->out, entity);
    }
    PoseCode code = encode_entity(entity, state.pose, &written->code);
    if (!is_new && memcmp(&code, &written->code, sizeof code) == 0) return state.awake;
    if (!is_new) begin_entry(entries, id);
    pose_put_change(entries->out, &written->code, &code);
    written->code = code;
    return state.awake;
}

static void put_joint(KeyframeEntries *entries, const Game *game, JointId id, uint64_t age,
                      float force) {
    static const uint8_t kinds[] = {[JOINT_WHOLE] = ENTRY_JOINT,
                                    [JOINT_BROKEN] = ENTRY_BROKEN_JOINT,
                                    [JOINT_REMOVED] = ENTRY_GONE};
    JointStatus status = game->joints.items[id].status;
    begin_entry(entries, game->body_count + MAX_STORED_IDS + id);
    bytes_put_fixed(entries->out, kinds[status], 1);
    if (status != JOINT_BROKEN) return;
    bytes_put_varint(entries->out, age);
    bytes_put_float(entries->out, isfinite(force) ? force : 0);
}

static int by_joint(const void *first, const void *second) {
    const UnwrittenJointEnd *a = first, *b = second;
    return (a->id > b->id) - (a->id < b->id);
}

static void put_ended_joints(RecordingWriter *writer, const Game *game, KeyframeEntries *entries) {
    UnwrittenJointEnd *ends = writer->joint_ends.items;
    if (writer->joint_ends.count > 1) qsort(ends, writer->joint_ends.count, sizeof *ends, by_joint);
    for (size_t i = 0; i < writer->joint_ends.count; i++)
        put_joint(entries, game, ends[i].id, writer->tick - ends[i].tick, ends[i].force);
    array_clear(&writer->joint_ends);
}

static void mark_dirty(RecordingWriter *writer, EntityId id) {
    writer->dirty.items[id / 64] |= UINT64_C(1) << id % 64;
}

/// Appends an entry for every living entity and every joint. A new world must begin with this.
static void put_all_entities(RecordingWriter *writer, const Game *game) {
    size_t id_count = (size_t)game->body_count + MAX_REUSED_IDS;
    array_clear(&writer->written);
    array_resize(&writer->written, id_count);
    array_clear(&writer->dirty);
    array_resize(&writer->dirty, (id_count + 63) / 64);
    KeyframeEntries entries = {.out = &writer->body};
    for (EntityId id = 0; id < game->entities.count; id++)
        if (put_entity(writer, game, id, &entries)) mark_dirty(writer, id);
    for (JointId id = 0; id < game->joints.count; id++)
        put_joint(&entries, game, id, 0, game->joints.items[id].breaking_force);
    array_clear(&writer->joint_ends);
}

// A body takes longer to fall asleep than keyframes are apart. So one that has moved since the last
// keyframe was awake then, or is awake now.
/// Appends an entry for each entity that has changed since the last keyframe.
static void put_changed_entities(RecordingWriter *writer, Game *game) {
    game_list_moved(game, &writer->moved);
    for (size_t i = 0; i < writer->moved.count; i++) mark_dirty(writer, writer->moved.items[i].id);

    KeyframeEntries entries = {.out = &writer->body};
    for (size_t word = 0; word < writer->dirty.count; word++) {
        uint64_t bits = writer->dirty.items[word];
        writer->dirty.items[word] = 0;
        for (; bits != 0; bits &= bits - 1) {
            EntityId id = (EntityId)(64 * word) + (EntityId)__builtin_ctzll(bits);
            if (put_entity(writer, game, id, &entries)) mark_dirty(writer, id);
        }
    }
    put_ended_joints(writer, game, &entries);
}

// ---- Chunks ----

static void put_chunk(RecordingWriter *writer, uint32_t type) {
    chunk_put(&writer->out, type, writer->tick, writer->body.items, writer->body.count);
    writer->size += CHUNK_HEAD_BYTES + writer->body.count;
    array_clear(&writer->body);
}

static void put_full_keyframe(RecordingWriter *writer, const Game *game) {
    put_all_entities(writer, game);
    writer->full_tick = writer->keyframe_tick = writer->tick;
    writer->full_bytes = writer->body.count;
    writer->move_bytes = 0;
    put_chunk(writer, CHUNK_FULL);
}

static void put_moves(RecordingWriter *writer, Game *game) {
    if (writer->tick == writer->keyframe_tick) return;
    bytes_put_varint(&writer->body, writer->tick - writer->keyframe_tick);
    writer->keyframe_tick = writer->tick;
    size_t without_entries = writer->body.count;
    put_changed_entities(writer, game);
    if (writer->body.count == without_entries) {
        array_clear(&writer->body);
        return;
    }
    writer->move_bytes += writer->body.count;
    put_chunk(writer, CHUNK_MOVES);
}

static void begin_head(RecordingWriter *writer, uint64_t format, uint64_t unix_seconds) {
    bytes_put(&writer->out, RECORDING_SIGNATURE, SIGNATURE_BYTES);
    writer->size = SIGNATURE_BYTES;
    bytes_put_varint(&writer->body, format);
    bytes_put_varint(&writer->body, SIMULATION_VERSION);
    bytes_put_varint(&writer->body, unix_seconds);
    bytes_put_block(&writer->body, TOPPLE_VERSION, strlen(TOPPLE_VERSION));
}

RecordingWriter recording_begin(uint64_t unix_seconds) {
    RecordingWriter writer = {0};
    begin_head(&writer, RECORDING_FORMAT_FRESH, unix_seconds);
    put_chunk(&writer, CHUNK_HEAD);
    return writer;
}

RecordingOpening recording_continue(RecordingWriter *writer, const Game *game,
                                    uint64_t unix_seconds) {
    assert(writer->out.count == 0 && writer->tick == writer->span_start && !game->is_tick_open);
    RecordingOpening opening = {.scene_offset = writer->world_offset + CHUNK_HEAD_BYTES,
                                .scene_size = writer->world_head.size};
    writer->tick = writer->world_start = writer->span_start = writer->undone = 0;
    writer->is_world_continued = true;
    begin_head(writer, RECORDING_FORMAT, unix_seconds);
    bytes_put_varint(&writer->body, game->tick - game->first_tick);
    journal_put_world_settings(&writer->body, &game->world_settings);
    put_chunk(writer, CHUNK_HEAD);

    writer->world_offset = writer->size;
    writer->world_head.tick = 0;
    chunk_put_head(&writer->out, &writer->world_head);
    writer->size += CHUNK_HEAD_BYTES + opening.scene_size;
    array_assign(&opening.head, &writer->out);
    array_clear(&writer->out);
    put_full_keyframe(writer, game);
    return opening;
}

/// Those of mass that are not at their bodies' origins. Between keyframes a body turns about its
/// own.
static void put_centres(Bytes *out, const Game *game) {
    Bytes list = {0};
    KeyframeEntries entries = {.out = &list};
    for (EntityId id = 0; id < game->body_count; id++) {
        Vec3 centre = game->entities.items[id].centre;
        if (vec3_dot(centre, centre) == 0) continue;
        begin_entry(&entries, id);
        bytes_put_float(&list, centre.x);
        bytes_put_float(&list, centre.y);
        bytes_put_float(&list, centre.z);
    }
    if (list.count > 0) bytes_put_block(out, list.items, list.count);
    array_free(&list);
}

void recording_begin_world(RecordingWriter *writer, const SceneText *scene, const Game *game) {
    recording_end_span(writer, NULL);
    writer->world_start = writer->tick;
    writer->undone = 0;
    bytes_put_varint(&writer->body, game->first_tick);
    bytes_put_varint(&writer->body, game->world_settings.iterations);
    bytes_put_varint(&writer->body, game->body_count);
    bytes_put_fixed(&writer->body, game_hash(game), 8);
    bytes_put_block(&writer->body, scene->name, strnlen(scene->name, MAX_SCENE_NAME_BYTES));
    bytes_put_block(&writer->body, scene->text, scene->size);
    put_centres(&writer->body, game);
    size_t start = writer->out.count;
    writer->world_offset = writer->size;
    writer->is_world_continued = false;
    put_chunk(writer, CHUNK_WORLD);
    chunk_read_head(writer->out.items + start, &writer->world_head);
    array_free(&writer->body);  // a scene may be far larger than any keyframe
    put_full_keyframe(writer, game);
}

void recording_add_tick(RecordingWriter *writer, Game *game, const GameCommands *commands) {
    for (size_t i = 0; commands && i < commands->count; i++) {
        bytes_put_varint(&writer->commands, writer->tick - writer->span_start);
        journal_put(&writer->commands, &commands->items[i]);
    }
    writer->tick++;
    for (size_t i = 0; i < game->entities.spawned.count; i++)
        mark_dirty(writer, game->entities.spawned.items[i]);
    for (size_t i = 0; i < game->entities.removed.count; i++)
        mark_dirty(writer, game->entities.removed.items[i]);
    for (size_t i = 0; i < game->joints.ended.count; i++) {
        const JointEnd *end = &game->joints.ended.items[i];
        array_push(&writer->joint_ends, (UnwrittenJointEnd){end->id, writer->tick, end->force});
    }
    uint64_t age = writer->tick - writer->world_start;
    if (age % KEYFRAME_INTERVAL == 0) put_moves(writer, game);
    if (age % MAX_SPAN_TICKS == 0) recording_end_span(writer, game);
}

void recording_end_span(RecordingWriter *writer, Game *game) {
    if (writer->tick == writer->span_start) return;
    if (game) put_moves(writer, game);
    bytes_put_varint(&writer->body, writer->tick - writer->span_start);
    bytes_put_varint(&writer->body, game != NULL);
    if (game) bytes_put_fixed(&writer->body, game_hash(game), 8);
    bytes_put(&writer->body, writer->commands.items, writer->commands.count);
    put_chunk(writer, CHUNK_TICKS);
    array_clear(&writer->commands);
    writer->span_start = writer->tick;

    if (game && writer->tick - writer->full_tick >= MIN_TICKS_BETWEEN_FULL
        && writer->move_bytes > MOVE_BYTES_PER_FULL_BYTE * writer->full_bytes)
        put_full_keyframe(writer, game);
}

void recording_go_back(RecordingWriter *writer, const Game *game, uint64_t ticks) {
    assert(writer->tick == writer->span_start && ticks > 0 && !game->is_tick_open);
    writer->undone += ticks;
    bytes_put_varint(&writer->body, writer->undone);
    bytes_put_fixed(&writer->body, game_hash(game), 8);
    if (writer->is_world_continued)
        journal_put_world_settings(&writer->body, &game->world_settings);
    put_chunk(writer, CHUNK_BACK);
    put_full_keyframe(writer, game);
}

void recording_end(RecordingWriter *writer) {
    recording_end_span(writer, NULL);
    put_chunk(writer, CHUNK_DONE);
}

void recording_writer_free(RecordingWriter *writer) {
    array_free(&writer->out);
    array_free(&writer->commands);
    array_free(&writer->body);
    array_free(&writer->written);
    array_free(&writer->dirty);
    array_free(&writer->joint_ends);
    array_free(&writer->moved);
}
