#include "server/timeline/recording/reader.h"

#include <inttypes.h>
#include <string.h>

#include "common/base/memory.h"
#include "common/base/text.h"
#include "server/timeline/recording/journal.h"

#define MAX_CENTRE_OFFSET (8 * TP_WORLD_EXTENT)  // m from a body's origin

typedef enum { READ_OK, READ_END, READ_DAMAGED } ChunkRead;

static bool read_exactly(const RecordingReader *reader, uint64_t at, uint8_t *out, size_t size) {
    return reader->source.read(reader->source.context, at, out, size) == size;
}

static ChunkRead read_head(RecordingReader *reader) {
    uint8_t bytes[CHUNK_HEAD_BYTES];
    reader->offset = reader->next_offset;
    if (!read_exactly(reader, reader->offset, bytes, sizeof bytes)) return READ_END;
    if (!chunk_read_head(bytes, &reader->head)) return READ_DAMAGED;
    reader->next_offset += CHUNK_HEAD_BYTES + reader->head.size;
    return READ_OK;
}

/// Memory grows with the bytes that are really there, whatever the head claims.
static ChunkRead read_chunk(RecordingReader *reader) {
    enum { PIECE = 1 << 20 };
    ChunkRead got = read_head(reader);
    if (got != READ_OK) return got;
    Bytes *body = &reader->body;
    for (array_clear(body); body->count < reader->head.size;) {
        size_t left = reader->head.size - body->count, size = left < PIECE ? left : PIECE;
        array_reserve(body, body->count + size);
        if (!read_exactly(reader, reader->offset + CHUNK_HEAD_BYTES + body->count,
                          body->items + body->count, size))
            return READ_END;
        body->count += size;
    }
    reader->rest = (Cursor){.at = body->items, .left = body->count};
    return chunk_check(body->items, body->count) == reader->head.body_check ? READ_OK
                                                                            : READ_DAMAGED;
}

bool recording_locate_error(const RecordingReader *reader, Error *error) {
    error_prefix(error, "at byte %" PRIu64 ", after tick %" PRIu64 ": ", reader->offset,
                 reader->last_tick);
    return false;
}

static bool refuse(const RecordingReader *reader, const char *cause, Error *error) {
    error_set(error, "%s; use another copy, or replay the first %" PRIu64 " bytes alone", cause,
              reader->offset);
    return recording_locate_error(reader, error);
}

static bool refuse_damage(const RecordingReader *reader, Error *error) {
    return refuse(reader, "a chunk is damaged, for its checksum is wrong", error);
}

static void copy_safe_text(char *out, size_t size, Cursor text) {
    size_t length = text.left < size ? text.left : size - 1;
    if (length > 0) memcpy(out, text.at, length);
    out[length] = '\0';
    text_make_safe(out);
}

bool recording_open(RecordingReader *reader, RecordingSource source, Error *error) {
    *reader = (RecordingReader){.source = source, .next_offset = SIGNATURE_BYTES};
    uint8_t signature[SIGNATURE_BYTES];
    if (!read_exactly(reader, 0, signature, sizeof signature)
        || memcmp(signature, RECORDING_SIGNATURE, sizeof signature) != 0)
        return error_fail(error, "is not a recording; make one with topple-server --record FILE");
    ChunkRead got = read_chunk(reader);
    if (got == READ_END) return error_fail(error, "ends before its first world");

    Cursor *in = &reader->rest;
    uint64_t format = cursor_varint(in, UINT32_MAX);
    bool is_head = got == READ_OK && reader->head.type == CHUNK_HEAD;
    if (is_head && format > RECORDING_FORMAT)
        return error_fail(error,
                          "has format %" PRIu64 ", and this release reads up to %d; use a "
                          "newer Topple",
                          format, RECORDING_FORMAT);
    reader->simulation = cursor_varint(in, UINT32_MAX);
    reader->unix_seconds = cursor_varint(in, INT64_MAX);
    copy_safe_text(reader->release, sizeof reader->release, cursor_block(in));
    reader->begins_mid_world = format > RECORDING_FORMAT_FRESH;
    if (reader->begins_mid_world) {
        reader->first_steps = cursor_varint(in, GAME_MAX_FIRST_TICK / 2);
        reader->first_world_settings = journal_take_world_settings(in);
    }
    if (is_head && format > 0 && !in->has_failed) return true;
    error_set(error, "its first chunk is damaged; use another copy");
    return recording_locate_error(reader, error);
}

void recording_close(RecordingReader *reader) {
    scene_text_free(&reader->world.scene);
    array_free(&reader->world.centres);
    array_free(&reader->body);
}

/// They follow the scene, if it has any.
static bool take_centres(Cursor *in, RecordedWorld *world) {
    Cursor list = in->left > 0 ? cursor_block(in) : (Cursor){0};
    while (list.left > 0 && !list.has_failed) {
        size_t id = world->centres.count + cursor_varint(&list, TP_MAX_BODIES);
        float x = cursor_float(&list), y = cursor_float(&list), z = cursor_float(&list);
        if (id >= world->body_count || !(vec3_length(vec3(x, y, z)) <= MAX_CENTRE_OFFSET))
            return false;
        array_resize(&world->centres, id);
        array_push(&world->centres, vec3(x, y, z));
    }
    return !in->has_failed && !list.has_failed;
}

static bool take_world(RecordingReader *reader) {
    Cursor *in = &reader->rest;
    RecordedWorld world = {.start = reader->head.tick};
    world.first_tick = cursor_varint(in, GAME_MAX_FIRST_TICK);
    world.iterations = (int)cursor_varint(in, INT32_MAX);
    world.body_count = (uint32_t)cursor_varint(in, TP_MAX_BODIES);
    uint64_t hash = cursor_fixed(in, 8);
    char name[256];
    copy_safe_text(name, sizeof name, cursor_block(in));
    Cursor text = cursor_block(in);
    if (in->has_failed || world.iterations == 0 || world.start != reader->span.end) return false;
    if (!take_centres(in, &world)) {
        array_free(&world.centres);
        return false;
    }

    world.is_continued = reader->begins_mid_world && reader->world_count == 0;
    if (world.is_continued) {
        world.steps_before = reader->first_steps;
        world.world_settings = reader->first_world_settings;
    }
    world.scene = scene_text_copy(name, (const char *)text.at, text.left);
    scene_text_free(&reader->world.scene);
    array_free(&reader->world.centres);
    reader->world = world;
    reader->world_count++;
    reader->span = (RecordedSpan){world.start, world.start, !world.is_continued, hash};
    return true;
}

static bool take_span(RecordingReader *reader) {
    Cursor *in = &reader->rest;
    RecordedSpan span = {.start = reader->span.end, .end = reader->head.tick};
    uint64_t ticks = cursor_varint(in, MAX_SPAN_TICKS);
    span.has_hash = cursor_varint(in, 1);
    if (span.has_hash) span.hash = cursor_fixed(in, 8);
    if (in->has_failed || ticks == 0 || span.end != span.start + ticks) return false;
    reader->span = span;
    return true;
}

static bool take_moves(RecordingReader *reader) {
    uint64_t tick = reader->head.tick;
    if (tick > reader->span.end + MAX_SPAN_TICKS) return false;
    uint64_t ticks = cursor_varint(&reader->rest, tick - reader->last_tick);
    reader->moves_start = tick - ticks;
    return ticks > 0;
}

/// It holds the sum of all so far, so that one who seeks need read only the last.
static bool take_back(RecordingReader *reader) {
    Cursor *in = &reader->rest;
    RecordedWorld *world = &reader->world;
    uint64_t tick = reader->head.tick;
    uint64_t undone = cursor_varint(in, world->steps_before + tick - world->start);
    uint64_t hash = cursor_fixed(in, 8);
    if (world->is_continued) world->world_settings = journal_take_world_settings(in);
    if (in->has_failed || tick != reader->span.end || undone <= world->undone) return false;
    world->undone = undone;
    reader->span = (RecordedSpan){tick, tick, true, hash};
    return true;
}

/// Whether the chunk is sound, and may follow those before it.
static bool take_chunk(RecordingReader *reader) {
    uint32_t type = reader->head.type;
    if (reader->head.tick < reader->last_tick) return false;
    if (reader->world_count == 0 && type != CHUNK_WORLD) return false;
    bool needs_full = reader->last_type == CHUNK_WORLD || reader->last_type == CHUNK_BACK;
    if (needs_full && type != CHUNK_FULL) return false;
    switch (type) {
    case CHUNK_WORLD: return take_world(reader);
    case CHUNK_TICKS: return take_span(reader);
    case CHUNK_MOVES: return take_moves(reader);
    case CHUNK_BACK: return take_back(reader);
    case CHUNK_FULL:
    case CHUNK_DONE: return reader->head.tick == reader->span.end;
    default: return false;
    }
}

static bool is_known(uint32_t type) {
    static const uint32_t known[] = {CHUNK_HEAD,  CHUNK_WORLD, CHUNK_TICKS, CHUNK_FULL,
                                     CHUNK_MOVES, CHUNK_BACK,  CHUNK_DONE};
    for (size_t i = 0; i < COUNT_OF(known); i++)
        if (type == known[i]) return true;
    return false;
}

bool recording_next(RecordingReader *reader, Error *error) {
    if (reader->last_type != 0) reader->last_tick = reader->head.tick;
    ChunkRead got = read_chunk(reader);
    while (got == READ_OK && chunk_is_optional(reader->head.type)) got = read_chunk(reader);
    if (got == READ_DAMAGED) return refuse_damage(reader, error);
    if (got == READ_END) {
        reader->head = (ChunkHead){.type = CHUNK_DONE, .tick = reader->last_tick};
        return reader->world_count > 0 || error_fail(error, "ends before its first world");
    }

    if (!is_known(reader->head.type)) {
        error_set(error, "this kind of chunk needs a newer Topple; %s wrote it", reader->release);
        return recording_locate_error(reader, error);
    }
    if (!take_chunk(reader)) return refuse(reader, "a chunk is malformed or out of order", error);
    reader->last_type = reader->head.type;
    if (reader->head.type != CHUNK_DONE) return true;

    reader->is_complete = true;
    reader->offset = reader->next_offset;
    return !read_exactly(reader, reader->offset, (uint8_t[1]){0}, 1)
           || refuse(reader, "more follows the end of the recording", error);
}

typedef struct {
    uint64_t offset, tick;
} ChunkPlace;

/// Whether the body of the chunk whose head was just read is all there.
static bool is_whole(const RecordingReader *reader) {
    return read_exactly(reader, reader->next_offset - 1, (uint8_t[1]){0}, 1);
}

/// Notes how far the world had gone back by then. It is still taken to have only just begun.
static bool read_undone(RecordingReader *reader, ChunkPlace back, Error *error) {
    reader->next_offset = back.offset;
    reader->span.end = back.tick;
    if (read_chunk(reader) != READ_OK) return refuse_damage(reader, error);
    return take_back(reader) || refuse(reader, "a chunk is malformed or out of order", error);
}

/// Reads the world that has `tick`, and finds its last full keyframe and the rewind before that.
static bool find_world(RecordingReader *reader, uint64_t tick, ChunkPlace *full, ChunkPlace *back,
                       Error *error) {
    ChunkPlace world = {reader->next_offset, 0}, latest_world = world, latest_back = {0};
    uint64_t worlds = 0, worlds_before = 0;
    ChunkRead got;
    while ((got = read_head(reader)) == READ_OK && reader->head.tick <= tick) {
        reader->last_tick = reader->head.tick;
        if (reader->head.type == CHUNK_WORLD) {
            latest_world = (ChunkPlace){reader->offset, reader->head.tick};
            latest_back = (ChunkPlace){0};
            worlds++;
        } else if (reader->head.type == CHUNK_BACK) {
            latest_back = (ChunkPlace){reader->offset, reader->head.tick};
        } else if (reader->head.type == CHUNK_FULL && worlds > 0 && is_whole(reader)) {
            *full = (ChunkPlace){reader->offset, reader->head.tick};
            world = latest_world;
            *back = latest_back;
            worlds_before = worlds - 1;
        }
    }
    if (got == READ_DAMAGED) return refuse_damage(reader, error);

    reader->next_offset = world.offset;
    reader->last_tick = reader->span.end = world.tick;
    reader->world_count += worlds_before;
    return recording_next(reader, error);
}

bool recording_seek_world(RecordingReader *reader, uint64_t tick, Error *error) {
    return find_world(reader, tick, &(ChunkPlace){0}, &(ChunkPlace){0}, error);
}

bool recording_seek_keyframe(RecordingReader *reader, uint64_t tick, Error *error) {
    ChunkPlace full = {0}, back = {0};
    if (!find_world(reader, tick, &full, &back, error)) return false;
    uint64_t start = reader->world.start;
    if (full.offset == 0 || full.tick == start) return true;
    if (full.tick < start || full.tick > GAME_MAX_FIRST_TICK
        || (back.offset != 0 && (back.tick < start || back.tick > full.tick)))
        return refuse(reader, "a chunk is malformed or out of order", error);
    if (back.offset != 0 && !read_undone(reader, back, error)) return false;
    reader->next_offset = full.offset;
    reader->head.tick = full.tick;
    reader->span = (RecordedSpan){.start = full.tick, .end = full.tick};
    return true;
}

void recording_return_to_world(RecordingReader *reader, uint64_t offset, uint64_t tick,
                               uint64_t worlds_before) {
    reader->next_offset = offset;
    reader->world_count = worlds_before;
    reader->last_type = 0;
    reader->last_tick = reader->span.end = tick;
}

void recording_return_to_span(RecordingReader *reader, uint64_t offset, uint64_t tick,
                              uint64_t undone) {
    reader->next_offset = offset;
    reader->world.undone = undone;
    reader->last_type = CHUNK_TICKS;
    reader->head = (ChunkHead){.type = CHUNK_TICKS, .tick = tick};
    reader->span = (RecordedSpan){.start = tick, .end = tick};
}
