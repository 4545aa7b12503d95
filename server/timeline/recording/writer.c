#include "server/timeline/recording/writer.h"

#include <assert.h>
#include <string.h>

#include "server/timeline/recording/journal.h"

// A full keyframe is a place to seek to. These keep them to a small part of the file.
enum { MIN_TICKS_BETWEEN_FULL = 600, MOVE_BYTES_PER_FULL_BYTE = 16 };

enum { MAX_SCENE_NAME_BYTES = 4096 };

static void put_chunk(RecordingWriter *writer, uint32_t type) {
    chunk_put(&writer->out, type, writer->tick, writer->body.items, writer->body.count);
    writer->size += CHUNK_HEAD_BYTES + writer->body.count;
    array_clear(&writer->body);
}

static void put_full_keyframe(RecordingWriter *writer, const Game *game) {
    keyframes_put_full(&writer->keyframes, game, &writer->body);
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
    keyframes_put_moves(&writer->keyframes, game, &writer->body);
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
    keyframes_observe(&writer->keyframes, game);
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
    keyframes_free(&writer->keyframes);
}
