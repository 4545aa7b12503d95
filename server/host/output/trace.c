#include "server/host/output/trace.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <poll.h>
#include <string.h>
#include <unistd.h>

#include "common/base/decimal.h"
#include "common/base/stop.h"
#include "common/base/trace_file.h"
#include "common/system/clock.h"
#include "server/host/output/trace_csv.h"

/// With a pipe that is full: for each line of a hosted game, and for any once a stop is requested.
#define TIMEOUT (500 * MILLISECOND)

enum { MAX_ENTRY_BYTES = 512 };

/// Gathers a line's pieces, so that the file sees few and large writes.
typedef struct {
    int descriptor;
    Nanoseconds deadline;  // for a reader that does not keep up
    int failure;
    char *at;
    bool is_list_empty;
    char bytes[1 << 16];
} TraceBuffer;

static void await_reader(TraceBuffer *buffer) {
    Nanoseconds now = clock_now();
    if (stop_is_requested() && buffer->deadline > now + TIMEOUT) buffer->deadline = now + TIMEOUT;
    if (now >= buffer->deadline) buffer->failure = EAGAIN;
    poll(&(struct pollfd){buffer->descriptor, .events = POLLOUT}, 1, 20);
}

static void flush(TraceBuffer *buffer) {
    for (char *next = buffer->bytes; next < buffer->at && !buffer->failure;) {
        ssize_t written = write(buffer->descriptor, next, (size_t)(buffer->at - next));
        if (written >= 0)
            next += written;
        else if (errno == EAGAIN || errno == EINTR)
            await_reader(buffer);
        else
            buffer->failure = errno;
    }
    buffer->at = buffer->bytes;
}

static void put(TraceBuffer *buffer, const char *text) {
    buffer->at = mempcpy(buffer->at, text, strlen(text));
}

static void put_count(TraceBuffer *buffer, uint64_t count) {
    buffer->at += sprintf(buffer->at, "%" PRIu64, count);
}

static void put_numbers(TraceBuffer *buffer, const float *numbers, size_t count) {
    for (size_t i = 0; i < count; i++) {
        put(buffer, i == 0 ? "[" : ",");
        buffer->at = decimal_write(buffer->at, numbers[i]);
    }
    put(buffer, "]");
}

static void put_vector(TraceBuffer *buffer, Vec3 v) {
    put_numbers(buffer, (const float[]){v.x, v.y, v.z}, 3);
}

static void begin_item(TraceBuffer *buffer, uint64_t id) {
    if (buffer->bytes + sizeof buffer->bytes - buffer->at < MAX_ENTRY_BYTES) flush(buffer);
    put(buffer, buffer->is_list_empty ? "{\"id\":" : ",{\"id\":");
    buffer->is_list_empty = false;
    put_count(buffer, id);
}

/// All of an entry but for its own keys and its closing brace.
static void begin_entry(TraceBuffer *buffer, uint64_t id, const EntityState *state) {
    Quat q = state->pose.orientation;
    begin_item(buffer, id);
    put(buffer, ",\"position\":");
    put_vector(buffer, state->pose.position);
    put(buffer, ",\"orientation\":");
    put_numbers(buffer, (const float[]){q.x, q.y, q.z, q.w}, 4);
    put(buffer, ",\"velocity\":");
    put_vector(buffer, state->velocity);
    put(buffer, ",\"angular_velocity\":");
    put_vector(buffer, state->angular_velocity);
}

static void put_shot(TraceBuffer *buffer, uint64_t number, ShotType type,
                     const EntityState *state) {
    begin_entry(buffer, number, state);
    put(buffer, ",\"type\":\"");
    put(buffer, SHOT_NAMES[type]);
    put(buffer, "\"}");
}

static void begin_list(TraceBuffer *buffer, const char *opening) {
    put(buffer, opening);
    buffer->is_list_empty = true;
}

static uint64_t tick_of(TraceSource source) {
    return source.game ? source.game->tick : keyframe_player_game_tick(source.player);
}

static bool find_body(TraceSource source, EntityId id, EntityState *state) {
    const KeyframePlayer *player = source.player;
    if (!source.game)
        return (id < player->reader->world.body_count || player->entities.items[id].is_prop)
               && keyframe_player_entity_state(player, id, state);
    if (!game_has_body(source.game, id)) return false;
    *state = game_entity_state(source.game, id);
    return true;
}

/// The scene's, and then the props.
static void put_bodies(TraceBuffer *buffer, TraceSource source) {
    size_t count = source.game ? source.game->entities.count : source.player->entities.count;
    EntityState state;
    for (EntityId id = 0; id < count; id++) {
        if (!find_body(source, id, &state)) continue;
        begin_entry(buffer, state.id, &state);
        put(buffer, state.awake ? ",\"awake\":true}" : ",\"awake\":false}");
    }
}

static void put_live_shots(TraceBuffer *buffer, const Game *game) {
    for (size_t i = 0; i < game->entities.live_shots.count; i++) {
        EntityState state = game_entity_state(game, game->entities.live_shots.items[i]);
        const Shot *shot = game_shot(game, state.id);
        put_shot(buffer, shot->number, shot->firing.type, &state);
    }
}

static void put_keyframe_shots(TraceBuffer *buffer, const KeyframePlayer *player) {
    for (EntityId id = player->reader->world.body_count; id < player->entities.count; id++) {
        const KeyframeEntity *shot = &player->entities.items[id];
        EntityState state;
        if (!shot->is_prop && keyframe_player_entity_state(player, id, &state))
            put_shot(buffer, shot->number, shot->type, &state);
    }
}

static void put_joint(TraceBuffer *buffer, JointId id, JointStatus status, float force) {
    if (status == JOINT_REMOVED) return;
    begin_item(buffer, id);
    put(buffer, status == JOINT_BROKEN ? ",\"broken\":true" : ",\"broken\":false");
    put(buffer, ",\"force\":");
    buffer->at = decimal_write(buffer->at, force);
    put(buffer, "}");
}

static void put_live_joints(TraceBuffer *buffer, const Game *game) {
    for (JointId id = 0; id < game->joints.count; id++)
        put_joint(buffer, id, game->joints.items[id].status, game_joint_force(game, id));
}

static void put_keyframe_joints(TraceBuffer *buffer, const KeyframePlayer *player) {
    for (JointId id = 0; id < player->joints.count; id++) {
        float force;
        JointStatus status = keyframe_player_joint(player, id, &force);
        put_joint(buffer, id, status, force);
    }
}

static void put_json(TraceBuffer *buffer, TraceSource source, bool with_time) {
    put(buffer, "{\"tick\":");
    put_count(buffer, tick_of(source));
    if (with_time) buffer->at += snprintf(buffer->at, 64, ",\"time\":%.6f", clock_unix_seconds());
    begin_list(buffer, ",\"bodies\":[");
    put_bodies(buffer, source);
    begin_list(buffer, "],\"shots\":[");
    if (source.game)
        put_live_shots(buffer, source.game);
    else
        put_keyframe_shots(buffer, source.player);
    begin_list(buffer, "],\"joints\":[");
    if (source.game)
        put_live_joints(buffer, source.game);
    else
        put_keyframe_joints(buffer, source.player);
    put(buffer, "]}\n");
}

static void put_csv(TraceBuffer *buffer, const Trace *trace, const Game *game) {
    CsvText text = {0};
    if (!trace->has_lines) trace_csv_add_header(&text, trace->csv);
    trace_csv_add_row(&text, trace->csv, game);
    for (size_t i = 0; i < text.count; i++) {
        if (buffer->at == buffer->bytes + sizeof buffer->bytes) flush(buffer);
        *buffer->at++ = text.items[i];
    }
    array_free(&text);
}

static bool cannot_write(const Trace *trace, Error *error) {
    error_set(error, "cannot write the trace: %s",
              errno == EAGAIN ? "its reader does not keep up" : strerror(errno));
    error_prefix(error, "%s: ", trace->path);
    return false;
}

static bool write_line(Trace *trace, TraceSource source, Error *error) {
    TraceBuffer buffer;
    buffer.descriptor = fileno(trace->file);
    buffer.deadline = trace->with_time ? clock_now() + TIMEOUT : INT64_MAX;
    buffer.failure = 0;
    buffer.at = buffer.bytes;
    if (trace->csv)
        put_csv(&buffer, trace, source.game);
    else
        put_json(&buffer, source, trace->with_time);
    flush(&buffer);

    trace->has_lines = true;
    trace->last_tick = tick_of(source);
    if (!buffer.failure) return true;
    errno = buffer.failure;
    cannot_write(trace, error);
    trace_abandon(trace);
    return false;
}

bool trace_open(Trace *trace, const char *path, uint64_t every, bool with_time, Error *error) {
    *trace = (Trace){.path = path, .every = every, .with_time = with_time};
    if (!path) return true;
    if (!trace_file_may_replace(path, error)) return false;
    trace->file = fopen(path, "we");
    if (!trace->file) return cannot_write(trace, error);
    fcntl(fileno(trace->file), F_SETFL, O_NONBLOCK);
    return true;
}

bool trace_tick(Trace *trace, TraceSource source, Error *error) {
    if (!trace->file || (trace->has_lines && tick_of(source) % trace->every != 0)) return true;
    return write_line(trace, source, error);
}

bool trace_finish(Trace *trace, TraceSource source, Error *error) {
    if (!trace->file) return true;
    bool is_written = trace->has_lines && trace->last_tick == tick_of(source);
    if (!is_written && !write_line(trace, source, error)) return false;
    bool closed = fclose(trace->file) == 0;
    trace->file = NULL;
    return closed || cannot_write(trace, error);
}

void trace_abandon(Trace *trace) {
    if (trace->file) fclose(trace->file);
    trace->file = NULL;
}
