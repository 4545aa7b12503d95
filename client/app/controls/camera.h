// A flying camera. It looks along its own -Z.
#pragma once

#include <stdbool.h>

#include "client/session/aim/terrain.h"
#include "common/math/quat.h"

#define CAMERA_SPEED 10.0f       // m/s
#define CAMERA_FAST_SPEED 40.0f  // m/s
#define CAMERA_MIN_HEIGHT 0.6f   // m over the ground, so that the largest shot starts clear of it

typedef struct {
    Pose pose;
    Vec3 velocity;  // world axes
    bool has_ground;
} Camera;

/// What the player asks of the camera. Each axis is from -1 to 1.
typedef struct {
    float right, forward;  // along the camera's axes
    float up;              // along the world's
    bool is_fast;
} FlightInput;

/// In radians. The horizon comes out level, and the view stops at straight up and straight down.
void camera_turn(Camera *camera, float right, float up);

/// Eases towards the wanted velocity, and stays above the ground and within CAMERA_RANGE.
void camera_fly(Camera *camera, FlightInput flight, float seconds);

/// Goes over the flight from `before` again, and rides up any mesh that comes within
/// CAMERA_MIN_HEIGHT below. Walls and ceilings let it through, as other bodies do.
void camera_follow_terrain(Camera *camera, Vec3 before, ViewTerrain *terrain);
