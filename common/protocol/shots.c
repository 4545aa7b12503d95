#include "common/protocol/shots.h"

#include <assert.h>

#include "common/protocol/limits.h"

const char *const SHOT_NAMES[SHOT_TYPE_COUNT] = {"pistol", "artillery", "fireball", "laser"};

const ShotSpec *shot_default(ShotType type) {
    static const ShotSpec specs[SHOT_TYPE_COUNT] = {
        {SHOT_PISTOL, 1.5f, 0.2f, {0, 0, -20}, {0, -0.5f, 0}, 0.99f, 9},
        {SHOT_ARTILLERY, 200, 0.4f, {0, 30, -40}, {0, -21, 0}, 0.99f, 27},
        {SHOT_FIREBALL, 4, 0.6f, {0, -0.5f, -10}, {0, 0.3f, 0}, 0.9f, 21},
        {SHOT_LASER, 0.1f, 0.2f, {0, 0, -100}, {0, 0, 0}, 0.99f, 6},
    };
    assert(type < SHOT_TYPE_COUNT);
    return &specs[type];
}

ShotSpec shot_tuned(const ShotTunings *tunings, ShotType type) {
    ShotSpec spec = *shot_default(type);
    const ShotTuning *tuning = &tunings->of[type];
    if (tuning->mass > 0) spec.mass = tuning->mass;
    if (tuning->radius > 0) spec.radius = tuning->radius;
    if (tuning->speed > 0)
        spec.muzzle_velocity =
            vec3_scale(spec.muzzle_velocity, tuning->speed / vec3_length(spec.muzzle_velocity));
    if (tuning->cooldown_ticks > 0) spec.cooldown_ticks = (int)tuning->cooldown_ticks;
    return spec;
}

Vec3 shot_muzzle_velocity(const ShotSpec *spec, Quat camera) {
    return quat_rotate(camera, spec->muzzle_velocity);
}

// Solves v' = a - k v, where e^-k is the damping. Doubles, because `fall` is the small difference
// of two large terms.
Vec3 shot_position_after(const ShotSpec *spec, Pose camera, float ticks) {
    double seconds = (double)ticks / TICKS_PER_SECOND, k = -log((double)spec->linear_damping);
    double coast = -expm1(-k * seconds) / k, fall = (seconds - coast) / k;
    Vec3 velocity = shot_muzzle_velocity(spec, camera.orientation);
    Vec3 coasted = vec3_add_scaled(camera.position, velocity, (float)coast);
    return vec3_add_scaled(coasted, spec->acceleration, (float)fall);
}
