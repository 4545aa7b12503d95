#include "client/bot/view_trace.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>

#include "common/base/decimal.h"
#include "common/system/clock.h"

/// Ticks. A trace that cannot keep up skips lines, since the session soon forgets the past.
enum { MAX_BACKLOG = 30 };

static bool cannot_write(const ViewTrace *trace, Error *error) {
    return error_fail(error, "%s: cannot write the trace: %s", trace->path, strerror(errno));
}

bool view_trace_open(ViewTrace *trace, const char *path, int64_t every, Error *error) {
    *trace = (ViewTrace){.path = path, .every = every};
    if (!path) return true;
    trace->file = fopen(path, "we");
    return trace->file || cannot_write(trace, error);
}

static void put_array(FILE *file, const char *key, const float *numbers, size_t count) {
    char text[160], *at = stpcpy(text, key);
    for (size_t i = 0; i < count; i++) {
        *at++ = i == 0 ? '[' : ',';
        at = decimal_write(at, numbers[i]);
    }
    *at++ = ']';
    fwrite(text, 1, (size_t)(at - text), file);
}

static void begin_item(FILE *file, size_t index, uint32_t id, Vec3 p) {
    fprintf(file, "%s{\"id\":%" PRIu32, index == 0 ? "" : ",", id);
    put_array(file, ",\"position\":", (const float[]){p.x, p.y, p.z}, 3);
}

static void put_posed_item(FILE *file, size_t index, uint32_t id, Pose pose) {
    Quat q = pose.orientation;
    begin_item(file, index, id, pose.position);
    put_array(file, ",\"orientation\":", (const float[]){q.x, q.y, q.z, q.w}, 4);
    fputc('}', file);
}

/// A trace gives a body's origin, which is not known until some of its shape has come.
static void put_bodies(FILE *file, const View *view) {
    size_t count = 0;
    for (size_t i = 0; i < view->body_count; i++) {
        const ViewBody *body = &view->bodies[i];
        const ShapeData *shape = shape_table_find(view->shapes, &body->desc);
        if (!shape && shape_kind_has_data(body->desc.shape)) continue;
        Pose pose = body->pose;
        if (shape)
            pose.position = vec3_add(pose.position, quat_rotate(pose.orientation, shape->origin));
        put_posed_item(file, count++, body->id, pose);
    }
}

static void put_view(FILE *file, const View *view) {
    fprintf(file, "{\"tick\":%.0f,\"time\":%.6f,\"bodies\":[", view->tick, clock_unix_seconds());
    put_bodies(file, view);
    fputs("],\"shots\":[", file);
    for (size_t i = 0; i < view->shot_count; i++) {
        begin_item(file, i, view->shots[i].id, view->shots[i].position);
        fprintf(file, ",\"type\":\"%s\"}", SHOT_NAMES[view->shots[i].type]);
    }
    fputs("],\"players\":[", file);
    for (size_t i = 0; i < view->player_count; i++)
        put_posed_item(file, i, view->players[i].id, view->players[i].camera);
    fputs("]}\n", file);
}

static int64_t first_multiple_from(double tick, int64_t every) {
    return (int64_t)ceil(tick / (double)every) * every;
}

bool view_trace_update(ViewTrace *trace, ClientSession *session, Nanoseconds now, Error *error) {
    if (!trace->file || client_session_state(session) != CLIENT_PLAYING) return true;
    double tick = client_session_view_tick(session, now);
    uint32_t world_number = client_session_world_number(session);
    if (trace->world_number != world_number || (double)trace->next_tick < tick - MAX_BACKLOG)
        trace->next_tick = first_multiple_from(tick, trace->every);
    trace->world_number = world_number;
    for (; (double)trace->next_tick <= tick; trace->next_tick += trace->every) {
        put_view(trace->file, client_session_view(session, (double)trace->next_tick));
        if (fflush(trace->file) != 0 || ferror(trace->file)) return cannot_write(trace, error);
    }
    return true;
}

bool view_trace_close(ViewTrace *trace, Error *error) {
    FILE *file = trace->file;
    trace->file = NULL;
    return !file || fclose(file) == 0 || cannot_write(trace, error);
}
