// With linear damping, a shot's place is linear in its muzzle velocity:
//
//     x(t) = v coast(t) + a fall(t)
//
// So the places that it can be at time t form a sphere about a fall(t), of radius |v| coast(t).
// A point is hit at each t at which that sphere passes over it.
#include "client/session/aim/ballistics.h"

enum { BISECTIONS = 16 };

typedef struct {
    Vec3 centre;
    float radius;
} Reach;

// The acceleration is upright, so an unturned shot's Z gives coast(t).
static Reach reach_after(const ShotSpec *shot, float ticks) {
    Vec3 velocity = shot->muzzle_velocity;
    Vec3 place = shot_position_after(shot, (Pose){.orientation = quat_identity()}, ticks);
    float coast = place.z / velocity.z;
    return (Reach){vec3_add_scaled(place, velocity, -coast), vec3_length(velocity) * coast};
}

static bool is_within_reach(const ShotSpec *shot, Vec3 offset, float ticks) {
    Reach reach = reach_after(shot, ticks);
    return vec3_distance(offset, reach.centre) < reach.radius;
}

static float pitch_of(Vec3 direction) {
    return atan2f(direction.y, hypotf(direction.x, direction.z));
}

Quat look_along(Vec3 direction, float extra_pitch) {
    return quat_mul(quat_from_axis_angle(vec3(0, 1, 0), atan2f(-direction.x, -direction.z)),
                    quat_from_axis_angle(vec3(1, 0, 0), pitch_of(direction) + extra_pitch));
}

Quat ballistics_launch_along(const ShotSpec *shot, Vec3 direction) {
    return look_along(direction, -pitch_of(shot->muzzle_velocity));
}

int ballistics_solve(const ShotSpec *shot, Vec3 offset, Quat arcs[MAX_ARCS]) {
    int count = 0;
    bool was_within = false;
    for (int tick = 1; tick < SHOT_LIFETIME_TICKS && count < MAX_ARCS; tick++) {
        if (is_within_reach(shot, offset, (float)tick) == was_within) continue;
        float before = (float)tick - 1, after = (float)tick;
        for (int i = 0; i < BISECTIONS; i++) {
            float middle = (before + after) / 2;
            *(is_within_reach(shot, offset, middle) == was_within ? &before : &after) = middle;
        }
        arcs[count++] =
            ballistics_launch_along(shot, vec3_sub(offset, reach_after(shot, after).centre));
        was_within = !was_within;
    }
    return count;
}

Quat ballistics_farthest(const ShotSpec *shot, Vec3 direction) {
    Vec3 launch = direction;
    float farthest = 0;
    for (int tick = 1; tick < SHOT_LIFETIME_TICKS; tick++) {
        Reach reach = reach_after(shot, (float)tick);
        float aside = vec3_length(vec3_cross(reach.centre, direction));
        if (aside > reach.radius) continue;
        float distance =
            vec3_dot(reach.centre, direction) + sqrtf(reach.radius * reach.radius - aside * aside);
        if (distance <= farthest) continue;
        farthest = distance;
        launch = vec3_sub(vec3_scale(direction, distance), reach.centre);
    }
    return ballistics_launch_along(shot, launch);
}
