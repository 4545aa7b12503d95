// The four shots, and how a scene may tune them. The server fires them and a client predicts its
// own from the same numbers.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "common/math/quat.h"

typedef enum { SHOT_PISTOL, SHOT_ARTILLERY, SHOT_FIREBALL, SHOT_LASER, SHOT_TYPE_COUNT } ShotType;

#define SHOT_LIFETIME_TICKS 300
#define SHOT_ANGULAR_DAMPING 0.8f  // the fraction of spin kept per second
#define SHOT_FRICTION 0.6f
#define SHOT_RESTITUTION 0.1f

/// A shot is a solid sphere that starts at the camera's position, unturned and without spin.
typedef struct {
    ShotType type;
    float mass;            // kg
    float radius;          // m
    Vec3 muzzle_velocity;  // m/s, camera axes
    Vec3 acceleration;     // m/s^2, world axes; a shot feels this instead of gravity
    float linear_damping;  // the fraction of velocity kept per second
    int cooldown_ticks;    // how long its player must wait before the next shot of any type
} ShotSpec;

#define MIN_SHOT_MASS 0.01f  // kg
#define MAX_SHOT_MASS 1e5f
#define MIN_SHOT_RADIUS 0.05f  // m
#define MAX_SHOT_RADIUS 2.0f
#define MIN_SHOT_SPEED 1.0f  // m/s
#define MAX_SHOT_SPEED 500.0f
#define MIN_SHOT_COOLDOWN 6  // ticks; MAX_SHOTS then has room for all that players can fire
#define MAX_SHOT_COOLDOWN 300

/// Each is within the limits above, or 0 for the default.
typedef struct {
    float mass, radius;
    float speed;  // at the muzzle, in the default's direction
    uint32_t cooldown_ticks;
} ShotTuning;

static inline bool shot_is_tuned(const ShotTuning *tuning) {
    return tuning->mass > 0 || tuning->radius > 0 || tuning->speed > 0
           || tuning->cooldown_ticks > 0;
}

typedef struct {
    ShotTuning of[SHOT_TYPE_COUNT];
} ShotTunings;

extern const char *const SHOT_NAMES[SHOT_TYPE_COUNT];

/// In a world that tunes nothing.
const ShotSpec *shot_default(ShotType type);

ShotSpec shot_tuned(const ShotTunings *tunings, ShotType type);

/// In world axes, when fired from a camera with this orientation.
Vec3 shot_muzzle_velocity(const ShotSpec *spec, Quat camera);

/// Where a shot fired from `camera` is after `ticks` ticks, if it has hit nothing.
Vec3 shot_position_after(const ShotSpec *spec, Pose camera, float ticks);
