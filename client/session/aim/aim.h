// The next shot: the pose to fire it with, and where it would land. What is fired, the arc that is
// drawn and the crosshair all come from one Aim, so they agree.
#pragma once

#include "client/session/aim/landing.h"

typedef enum {
    AIM_SKY,           // nothing is under the crosshair, so the shot leaves through it
    AIM_ON_TARGET,     // it lands on the point under the crosshair
    AIM_BLOCKED,       // each arc to that point meets something else first; it takes the flattest
    AIM_OUT_OF_RANGE,  // it goes as far towards that point as it can
    AIM_RAW,           // it is fired with the camera's own pose
} AimStatus;

/// All zeroes is none, of which nothing is drawn.
typedef struct {
    AimStatus status;
    ShotSpec shot;
    Pose muzzle;  // at the camera's position
    Landing landing;
    bool is_landing_hidden;  // from the camera, by a body
} Aim;

Aim aim_at_crosshair(const Obstacles *obstacles, const ShotSpec *shot, Pose camera);
Aim aim_raw(const Obstacles *obstacles, const ShotSpec *shot, Pose camera);
