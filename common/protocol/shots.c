#include "common/protocol/shots.h"

#include <assert.h>

#include "common/protocol/limits.h"

const ShotSpec *shot_spec(ShotType type) {
    static const ShotSpec specs[SHOT_TYPE_COUNT] = {
        [SHOT_PISTOL] = {"pistol", 1.5f, 0.2f, {0, 0, -20}, {0, -0.5f, 0}, 0.99f, 9},
        [SHOT_ARTILLERY] = {"artillery", 200, 0.4f, {0, 30, -40}, {0, -21, 0}, 0.99f, 27},
        [SHOT_FIREBALL] = {"fireball", 4, 0.6f, {0, -0.5f, -10}, {0, 0.3f, 0}, 0.9f, 21},
        [SHOT_LASER] = {"laser", 0.1f, 0.2f, {0, 0, -100}, {0, 0, 0}, 0.99f, 6},
    };
    assert(type < SHOT_TYPE_COUNT);
    return &specs[type];
}

Vec3 shot_muzzle_velocity(ShotType type, Quat camera) {
    return quat_rotate(camera, shot_spec(type)->muzzle_velocity);
}

// Solves v' = a - k v, where e^-k is the damping. Doubles, because `fall` is the small difference
// of two large terms.
Vec3 shot_position_after(ShotType type, Pose camera, float ticks) {
    const ShotSpec *spec = shot_spec(type);
    double seconds = (double)ticks / TICKS_PER_SECOND, k = -log((double)spec->linear_damping);
    double coast = -expm1(-k * seconds) / k, fall = (seconds - coast) / k;
    Vec3 velocity = shot_muzzle_velocity(type, camera.orientation);
    Vec3 coasted = vec3_add_scaled(camera.position, velocity, (float)coast);
    return vec3_add_scaled(coasted, spec->acceleration, (float)fall);
}
