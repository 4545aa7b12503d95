#include "client/capture/framing.h"

#include "common/base/array.h"

static const Vec3 RIGHT = {1, 0, 0}, UP = {0, 1, 0}, FORWARD = {0, 0, -1};

#define LEAST_DISTANCE 1.0f  // m to a target that was not given

static int by_value(const void *first, const void *second) {
    const float *a = first, *b = second;
    return (*a > *b) - (*a < *b);
}

// The median, which is not dragged away by what has been thrown far.
static float middle_depth(Vec3 eye, Vec3 forward, const View *view) {
    ARRAY(float) depths = {0};
    for (size_t i = 0; i < view->body_count; i++)
        if (!view->bodies[i].desc.is_static)
            array_push(&depths, vec3_dot(vec3_sub(view->bodies[i].pose.position, eye), forward));
    if (depths.count == 0) return 0;
    qsort(depths.items, depths.count, sizeof(float), by_value);
    float middle = depths.items[depths.count / 2];
    array_free(&depths);
    return middle;
}

Framing framing_complete(Framing wanted, Pose start_view, const View *view) {
    if (!wanted.has_position) wanted.position = start_view.position;
    if (wanted.has_target) return wanted;
    Vec3 forward = quat_rotate(start_view.orientation, FORWARD);
    float depth = float_max(middle_depth(start_view.position, forward, view), LEAST_DISTANCE);
    wanted.target = vec3_add_scaled(start_view.position, forward, depth);
    return wanted;
}

Pose framing_camera(const Framing *framing, double seconds) {
    Vec3 back = vec3_sub(framing->position, framing->target);
    float turn = (float)fmod(framing->orbit * seconds, 360) * PI / 180;
    float heading = atan2f(back.x, back.z) + turn, pitch = atan2f(-back.y, hypotf(back.x, back.z));
    return (Pose){vec3_add(framing->target, quat_rotate(quat_from_axis_angle(UP, turn), back)),
                  quat_mul(quat_from_axis_angle(UP, heading), quat_from_axis_angle(RIGHT, pitch))};
}
