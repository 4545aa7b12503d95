#include "server/timeline/recording/keyframe_writer.h"

#include <string.h>

#include "server/timeline/recording/journal.h"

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

/// Writes an entry if one is needed. Returns whether the entity may go on moving.
static bool put_entity(KeyframeWriter *writer, const Game *game, EntityId id,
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
    PoseCode code = pose_encode(state.pose, &written->code);
    if (!is_new && memcmp(&code, &written->code, sizeof code) == 0) return state.awake;
    if (!is_new) begin_entry(entries, id);
    pose_put_change(entries->out, &written->code, &code);
    written->code = code;
    return state.awake;
}

static void mark_dirty(KeyframeWriter *writer, EntityId id) {
    writer->dirty.items[id / 64] |= UINT64_C(1) << id % 64;
}

void keyframes_put_full(KeyframeWriter *writer, const Game *game, Bytes *out) {
    size_t id_count = (size_t)game->body_count + MAX_REUSED_IDS;
    array_clear(&writer->written);
    array_resize(&writer->written, id_count);
    array_clear(&writer->dirty);
    array_resize(&writer->dirty, (id_count + 63) / 64);
    KeyframeEntries entries = {.out = out};
    for (EntityId id = 0; id < game->entities.count; id++)
        if (put_entity(writer, game, id, &entries)) mark_dirty(writer, id);
}

void keyframes_observe(KeyframeWriter *writer, const Game *game) {
    for (size_t i = 0; i < game->entities.spawned.count; i++)
        mark_dirty(writer, game->entities.spawned.items[i]);
    for (size_t i = 0; i < game->entities.removed.count; i++)
        mark_dirty(writer, game->entities.removed.items[i]);
}

// A body takes longer to fall asleep than keyframes are apart. So one that has moved since the last
// keyframe was awake then, or is awake now.
void keyframes_put_moves(KeyframeWriter *writer, Game *game, Bytes *out) {
    game_list_moved(game, &writer->moved);
    for (size_t i = 0; i < writer->moved.count; i++) mark_dirty(writer, writer->moved.items[i].id);

    KeyframeEntries entries = {.out = out};
    for (size_t word = 0; word < writer->dirty.count; word++) {
        uint64_t bits = writer->dirty.items[word];
        writer->dirty.items[word] = 0;
        for (; bits != 0; bits &= bits - 1) {
            EntityId id = (EntityId)(64 * word) + (EntityId)__builtin_ctzll(bits);
            if (put_entity(writer, game, id, &entries)) mark_dirty(writer, id);
        }
    }
}

void keyframes_free(KeyframeWriter *writer) {
    array_free(&writer->written);
    array_free(&writer->dirty);
    array_free(&writer->moved);
}
