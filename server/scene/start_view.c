#include "server/scene/start_view.h"

#include "common/base/memory.h"
#include "common/protocol/limits.h"
#include "server/scene/body.h"
#include "server/scene/convert.h"
#include "server/scene/fields.h"

/// With the horizon level. No simulation depends on it, so libm's atan2f will do.
static Quat looking_along(Vec3 way) {
    float yaw = atan2f(0 - way.x, 0 - way.z), pitch = atan2f(way.y, hypotf(way.x, way.z));
    return quat_mul(quat_from_axis_angle(vec3(0, 1, 0), yaw),
                    quat_from_axis_angle(vec3(1, 0, 0), pitch));
}

static Vec3 within_camera_range(Vec3 point) {
    Vec3 corner = vec3(CAMERA_RANGE, CAMERA_RANGE, CAMERA_RANGE);
    return vec3_min(vec3_max(point, vec3_negate(corner)), corner);
}

bool start_view_read(const Json *object, Pose *view, Error *error) {
    tp_vec3 position = {0}, target = {0};
    tp_quat orientation = {0, 0, 0, 1};
    const JsonField fields[] = {
        {"position", .vector = &position, .required = true},
        {"orientation", .rotation = &orientation},
        {"look_at", .vector = &target},
    };
    if (!fields_read(object, fields, COUNT_OF(fields), error)) return false;
    *view = (Pose){vec3_from_physics(position), quat_from_physics(orientation)};
    if (vec3_distance(within_camera_range(view->position), view->position) > 0)
        return error_fail(error, ".position: must be within %g m of the origin along each axis",
                          (double)CAMERA_RANGE);
    if (!json_member(object, "look_at")) return true;

    if (json_member(object, "orientation"))
        return error_fail(error, ": has both \"orientation\" and \"look_at\"; keep one");
    Vec3 way = vec3_sub(vec3_from_physics(target), view->position);
    if (vec3_length(way) == 0)
        return error_fail(error, ".look_at: must be another point than \"position\"");
    view->orientation = looking_along(way);
    return true;
}

Pose start_view_around(const SceneBodies *bodies) {
    Vec3 low = vec3(INFINITY, INFINITY, INFINITY), high = vec3_negate(low);
    for (size_t i = 0; i < bodies->count; i++) {
        const tp_body_def *def = &bodies->items[i].def;
        if (def->is_static) continue;
        float reach = vec3_length(shape_extent(def->shape)) / 2;
        Vec3 centre = vec3_from_physics(def->position), corner = vec3(reach, reach, reach);
        low = vec3_min(low, vec3_sub(centre, corner));
        high = vec3_max(high, vec3_add(centre, corner));
    }
    if (low.x > high.x) return (Pose){vec3(0, 2, 10), quat_identity()};

    // A sphere fills a view of 60 degrees from twice its radius away.
    Vec3 centre = vec3_lerp(low, high, 0.5f), back = vec3(0, 0.28f, 0.96f);
    float distance = float_max(vec3_distance(low, high), 8);
    return (Pose){within_camera_range(vec3_add_scaled(centre, back, distance)),
                  looking_along(vec3_negate(back))};
}
