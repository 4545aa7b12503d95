#include "client/session/spawn.h"

#include "common/protocol/ballistics.h"
#include "common/protocol/limits.h"

#define SPACING 2.2f       // m; an avatar fits in a ball of 2 m
#define LEAST_HEIGHT 1.0f  // m over the ground
#define LEAST_FOCUS 5.0f   // m
#define USUAL_FOCUS 20.0f  // m

enum { RINGS = 8 };
_Static_assert(MAX_PLAYERS <= (2 * RINGS + 1) * (RINGS + 1), "each player needs a place");

/// In places to the right and up. They fill square half rings, from the nearest and the lowest.
static Vec3 place_of(int player) {
    int ring = 0;
    for (; player > 4 * ring; ring++) player -= 4 * ring + 1;
    int step = player / 2, across = step < ring ? ring : 2 * ring - step;
    return vec3((float)(player % 2 ? -across : across), (float)(step < ring ? step : ring), 0);
}

/// At the edge of the cameras' range, all the places move inside it, and clear of player 0.
static float make_room(float coordinate) {
    if (fabsf(coordinate) <= CAMERA_RANGE - RINGS * SPACING) return coordinate;
    return coordinate - copysignf((RINGS + 1) * SPACING, coordinate);
}

Pose spawn_pose(const WorldInfo *world, uint32_t player) {
    Pose view = world->start_view;
    if (world->has_ground && view.position.y <= 0) view.position.y = LEAST_HEIGHT;
    if (player == 0) return view;

    Vec3 at = view.position, ahead = quat_rotate(view.orientation, vec3(0, 0, -1));
    Vec3 base = vec3(make_room(at.x), make_room(at.y), make_room(at.z));
    if (world->has_ground) base.y = float_max(base.y, LEAST_HEIGHT);
    Quat heading = quat_from_axis_angle(vec3(0, 1, 0), atan2f(-ahead.x, -ahead.z));
    Vec3 position = vec3_add_scaled(base, quat_rotate(heading, place_of((int)player)), SPACING);

    // No body has arrived yet, but most scenes are built about the origin.
    float focus = -vec3_dot(at, ahead);
    Vec3 way =
        vec3_sub(vec3_add_scaled(at, ahead, focus < LEAST_FOCUS ? USUAL_FOCUS : focus), position);
    return (Pose){position, look_along(way, 0)};
}
