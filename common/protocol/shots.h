// The four shots. The server fires them from this table, and a client predicts its own from it.
#pragma once

#include <stdbool.h>

#include "common/math/quat.h"

typedef enum { SHOT_PISTOL, SHOT_ARTILLERY, SHOT_FIREBALL, SHOT_LASER, SHOT_TYPE_COUNT } ShotType;

#define SHOT_LIFETIME_TICKS 300
#define SHOT_ANGULAR_DAMPING 0.8f  // the fraction of spin kept per second
#define SHOT_FRICTION 0.6f
#define SHOT_RESTITUTION 0.1f

/// A shot is a solid sphere that starts at the camera's position, unturned and without spin.
typedef struct {
    const char *name;
    float mass;            // kg
    float radius;          // m
    Vec3 muzzle_velocity;  // m/s, camera axes
    Vec3 acceleration;     // m/s^2, world axes; a shot feels this instead of gravity
    float linear_damping;  // the fraction of velocity kept per second
    int cooldown_ticks;    // how long its player must wait before the next shot of any type
} ShotSpec;

const ShotSpec *shot_spec(ShotType type);

/// In world axes, when fired from a camera with this orientation.
Vec3 shot_muzzle_velocity(ShotType type, Quat camera);

/// Where a shot fired from `camera` is after `ticks` ticks, if it has hit nothing.
Vec3 shot_position_after(ShotType type, Pose camera, float ticks);
