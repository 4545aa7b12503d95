#include "server/scene/path.h"

#include "common/base/memory.h"
#include "common/json/reader.h"
#include "common/protocol/limits.h"
#include "server/scene/convert.h"
#include "server/scene/fields.h"

#define MIN_SPEED 0.001f                      // m/s
#define MAX_SPEED 100.0f                      // m/s
#define MAX_WAIT 3600.0f                      // s
#define MIN_LEG 0.001f                        // m
#define START_TOLERANCE 0.001f                // m between a body's "position" and its path
#define MAX_COORDINATE (TP_WORLD_EXTENT - 1)  // so that rounding never loses the body

static uint32_t leg_count(const BodyPath *path) {
    return path->is_loop ? path->count : 2 * (path->count - 1);
}

/// Where a leg begins, and the one before it ends.
static Vec3 corner(const BodyPath *path, uint32_t leg) {
    return path->points[leg < path->count ? leg : leg_count(path) - leg];
}

static double leg_seconds(const BodyPath *path, uint32_t leg) {
    return (double)vec3_distance(corner(path, leg), corner(path, leg + 1)) / (double)path->speed;
}

double path_phase_at(const BodyPath *path, uint64_t ticks) {
    double period = 0;
    for (uint32_t leg = 0; leg < leg_count(path); leg++)
        period += leg_seconds(path, leg) + (double)path->wait;
    return fmod((double)path->phase + (double)ticks / TICKS_PER_SECOND, period);
}

Vec3 path_position_at(const BodyPath *path, uint64_t ticks) {
    double left = path_phase_at(path, ticks);
    for (uint32_t leg = 0; leg < leg_count(path); leg++) {
        double seconds = leg_seconds(path, leg);
        if (left < seconds) {
            float along = (float)(left / seconds);
            if (path->is_smooth) along *= along * (3 - 2 * along);
            return vec3_lerp(corner(path, leg), corner(path, leg + 1), along);
        }
        left -= seconds + (double)path->wait;
        if (left < 0) return corner(path, leg + 1);
    }
    return path->points[0];
}

static bool check_point(Vec3 point, Error *error) {
    Vec3 size = vec3_abs(point);
    return float_max(size.x, float_max(size.y, size.z)) <= MAX_COORDINATE
           || error_fail(error, ": must be within %g m of the origin along each axis",
                         (double)MAX_COORDINATE);
}

bool path_move(BodyPath *path, Pose pose, Error *error) {
    for (uint32_t i = 0; i < path->count; i++) {
        path->points[i] = vec3_add(pose.position, quat_rotate(pose.orientation, path->points[i]));
        if (check_point(path->points[i], error)) continue;
        error_prefix(error, ": makes a path out of range");
        return false;
    }
    return true;
}

static bool add_point(const Json *item, void *context, Error *error) {
    BodyPath *path = context;
    tp_vec3 typed;
    if (!field_read(item, &(JsonField){.vector = &typed}, error)) return false;
    Vec3 point = vec3_from_physics(typed);
    if (!check_point(point, error)) return false;
    uint32_t index = path->count++;
    if (index >= PATH_MAX_POINTS) return true;  // the whole list is refused
    path->points[index] = point;
    return index == 0 || vec3_distance(point, path->points[index - 1]) >= MIN_LEG
           || error_fail(error, ": repeats the point before it; \"wait\" makes a pause");
}

static bool read_points(const Json *list, BodyPath *path, Error *error) {
    if (list->kind == JSON_KIND_LIST && !json_read_long_list(list, add_point, path, error))
        return false;
    return (path->count >= 2 && path->count <= PATH_MAX_POINTS)
           || error_fail(error, ": must be a list of 2 to %d points, each [x, y, z]",
                         PATH_MAX_POINTS);
}

static bool read_keys(const Json *object, BodyPath *path, Error *error) {
    const Json *points = NULL;
    const JsonField fields[] = {
        {"points", .other = &points, .required = true},
        {"speed", .number = &path->speed, .required = true},
        {"wait", .number = &path->wait},
        {"phase", .number = &path->phase},
        {"loop", .flag = &path->is_loop},
        {"smooth", .flag = &path->is_smooth},
    };
    if (!fields_read(object, fields, COUNT_OF(fields), error)) return false;
    if (!read_points(points, path, error)) return field_fail_in("points", error);
    if (path->speed < MIN_SPEED || path->speed > MAX_SPEED)
        return error_fail(error, ".speed: must be from %g to %g m/s", (double)MIN_SPEED,
                          (double)MAX_SPEED);
    if (path->wait < 0 || path->wait > MAX_WAIT)
        return error_fail(error, ".wait: must be from 0 to %g s", (double)MAX_WAIT);
    return (path->phase >= 0 && path->phase <= 1e9f)
           || error_fail(error, ".phase: must be from 0 to 1000000000 s");
}

bool path_read(const Json *object, tp_body_def *def, BodyPath *path, Error *error) {
    if (!def->is_kinematic)
        return error_fail(error, ".path: is for a kinematic body; add \"kinematic\": true");
    if (json_member(object, "velocity"))
        return error_fail(error, ": has both \"path\" and \"velocity\"; keep one");
    if (!read_keys(json_member(object, "path"), path, error)) return field_fail_in("path", error);
    Vec3 start = path_position_at(path, 0);
    if (json_member(object, "position")
        && vec3_distance(start, vec3_from_physics(def->position)) > START_TOLERANCE)
        return error_fail(error,
                          ".position: is not where its path begins, at [%g, %g, %g]; leave it out",
                          (double)start.x, (double)start.y, (double)start.z);
    def->position = vec3_to_physics(start);
    return true;
}
