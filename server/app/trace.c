#include "server/app/trace.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>

#include "common/base/decimal.h"
#include "common/io/clock.h"

enum { MAX_ENTRY_BYTES = 512 };

/// Gathers a line's pieces, so that the file sees few and large writes.
typedef struct {
    FILE *file;
    char *at;
    char bytes[1 << 16];
} Buffer;

static void flush(Buffer *buffer) {
    fwrite(buffer->bytes, 1, (size_t)(buffer->at - buffer->bytes), buffer->file);
    buffer->at = buffer->bytes;
}

static void put(Buffer *buffer, const char *text) {
    buffer->at = mempcpy(buffer->at, text, strlen(text));
}

static void put_count(Buffer *buffer, uint64_t count) {
    buffer->at += sprintf(buffer->at, "%" PRIu64, count);
}

static void put_numbers(Buffer *buffer, const float *numbers, size_t count) {
    for (size_t i = 0; i < count; i++) {
        put(buffer, i == 0 ? "[" : ",");
        buffer->at = decimal_write(buffer->at, numbers[i]);
    }
    put(buffer, "]");
}

static void put_vector(Buffer *buffer, Vec3 v) {
    put_numbers(buffer, (const float[]){v.x, v.y, v.z}, 3);
}

/// All of an entry but for its own keys and its closing brace.
static void begin_entry(Buffer *buffer, bool is_first, uint64_t id, const EntityState *state) {
    if (buffer->bytes + sizeof buffer->bytes - buffer->at < MAX_ENTRY_BYTES) flush(buffer);
    Quat q = state->pose.orientation;
    put(buffer, is_first ? "{\"id\":" : ",{\"id\":");
    put_count(buffer, id);
    put(buffer, ",\"position\":");
    put_vector(buffer, state->pose.position);
    put(buffer, ",\"orientation\":");
    put_numbers(buffer, (const float[]){q.x, q.y, q.z, q.w}, 4);
    put(buffer, ",\"velocity\":");
    put_vector(buffer, state->velocity);
    put(buffer, ",\"angular_velocity\":");
    put_vector(buffer, state->angular_velocity);
}

static void put_bodies(Buffer *buffer, const Game *game) {
    bool is_first = true;
    for (EntityId id = 0; id < game->body_count; id++) {
        if (!game->entities.items[id].is_alive) continue;
        EntityState state = game_entity_state(game, id);
        begin_entry(buffer, is_first, id, &state);
        put(buffer, state.awake ? ",\"awake\":true}" : ",\"awake\":false}");
        is_first = false;
    }
}

static void put_shots(Buffer *buffer, const Game *game) {
    for (size_t i = 0; i < game->live_shots.count; i++) {
        EntityState state = game_entity_state(game, game->live_shots.items[i]);
        const Shot *shot = game_shot(game, state.id);
        begin_entry(buffer, i == 0, shot->number, &state);
        put(buffer, ",\"type\":\"");
        put(buffer, shot_spec(shot->firing.type)->name);
        put(buffer, "\"}");
    }
}

static bool cannot_write(const Trace *trace, Error *error) {
    error_set(error, "cannot write the trace: %s", strerror(errno));
    error_prefix(error, "%s: ", trace->path);
    return false;
}

static bool write_line(Trace *trace, const Game *game, Error *error) {
    Buffer buffer;
    buffer.file = trace->file;
    buffer.at = buffer.bytes;
    put(&buffer, "{\"tick\":");
    put_count(&buffer, game->tick);
    if (trace->with_time)
        buffer.at += snprintf(buffer.at, 64, ",\"time\":%.6f", clock_unix_seconds());
    put(&buffer, ",\"bodies\":[");
    put_bodies(&buffer, game);
    put(&buffer, "],\"shots\":[");
    put_shots(&buffer, game);
    put(&buffer, "]}\n");
    flush(&buffer);

    trace->next_tick = game->tick + 1;
    if (!ferror(trace->file)) return true;
    cannot_write(trace, error);
    fclose(trace->file);
    trace->file = NULL;
    return false;
}

bool trace_open(Trace *trace, const char *path, uint64_t every, bool with_time, Error *error) {
    *trace = (Trace){.path = path, .every = every, .with_time = with_time};
    if (!path) return true;
    trace->file = fopen(path, "we");
    if (!trace->file) return cannot_write(trace, error);
    setbuf(trace->file, NULL);  // a line is in the file as soon as it is written
    return true;
}

bool trace_tick(Trace *trace, const Game *game, Error *error) {
    return !trace->file || game->tick % trace->every != 0 || write_line(trace, game, error);
}

bool trace_finish(Trace *trace, const Game *game, Error *error) {
    if (!trace->file) return true;
    if (game->tick >= trace->next_tick && !write_line(trace, game, error)) return false;
    bool closed = fclose(trace->file) == 0;
    trace->file = NULL;
    return closed || cannot_write(trace, error);
}
