// With linear damping, a shot's place is linear in its muzzle velocity:
//
//     x(t) = v coast(t) + a fall(t)
//
// So the places that it can be at time t form a sphere about a fall(t), of radius |v| coast(t).
// A point is hit at each t at which that sphere passes over it.
#include "common/protocol/ballistics.h"

#include "common/protocol/limits.h"

enum { BISECTIONS = 16 };

typedef struct {
    Vec3 centre;
    float radius;
} Reach;

/// As shot_position_after, but by series in place of libm. They reach a float's precision within a
/// shot's lifetime, for a damping from 0.9 to 1.
static Reach reach_after(const ShotSpec *shot, float ticks) {
    double seconds = (double)ticks / TICKS_PER_SECOND, damping = (double)shot->linear_damping;
    double z = (1 - damping) / (1 + damping), k = 2 * z * (1 + z * z * (1.0 / 3 + z * z / 5));
    double fall = 0;  // over the square of the time
    for (int n = 10; n >= 2; n--) fall = (1 - k * seconds * fall) * (1.0 / n);
    double coast = seconds * (1 - k * seconds * fall);
    return (Reach){vec3_scale(shot->acceleration, (float)(fall * seconds * seconds)),
                   vec3_length(shot->muzzle_velocity) * (float)coast};
}

static bool is_within_reach(const ShotSpec *shot, Vec3 offset, float ticks) {
    Reach reach = reach_after(shot, ticks);
    return vec3_distance(offset, reach.centre) < reach.radius;
}

static float pitch_of(Vec3 direction) {
    return float_atan2(direction.y, vec3_length(vec3(direction.x, 0, direction.z)));
}

Quat look_along(Vec3 direction, float extra_pitch) {
    return quat_mul(quat_from_axis_angle(vec3(0, 1, 0), float_atan2(-direction.x, -direction.z)),
                    quat_from_axis_angle(vec3(1, 0, 0), pitch_of(direction) + extra_pitch));
}

Quat ballistics_launch_along(const ShotSpec *shot, Vec3 direction) {
    return look_along(direction, -pitch_of(shot->muzzle_velocity));
}

int ballistics_solve(const ShotSpec *shot, Vec3 offset, Quat *arcs, int room) {
    int count = 0;
    bool was_within = false;
    for (int tick = 1; tick < SHOT_LIFETIME_TICKS && count < room; tick++) {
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
