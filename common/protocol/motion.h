// How a client moves a thing between updates. The server runs the same formulas, to know what each
// client draws and to code the next update against that, so they use only + - * / and sqrt.
#pragma once

#include "common/protocol/shots.h"
#include "common/protocol/world.h"

typedef enum {
    MOTION_GONE,     // not in the world; the rest of the motion is zero
    MOTION_RESTING,  // the velocities are zero
    MOTION_SLIDING,  // held up by something, and likely to slow down
    MOTION_FLYING,
    MOTION_MODE_COUNT
} MotionMode;

typedef struct {
    Pose pose;
    Vec3 velocity, spin;  // world axes
    MotionMode mode;
} Motion;

/// What follows from the kind of thing that is in a slot.
typedef struct {
    Vec3 acceleration;                // while flying
    float flying_drag, sliding_drag;  // 1/s
    float floor;                      // m: the height at which a fall must have ended
    float horizon;                    // s after which a motion is held still
    float reach;                      // m: a power of two, by which a turn counts as a distance
} Traits;

Traits traits_of_body(const Look *look, const WorldInfo *world);
Traits traits_of_shot(ShotType type, const WorldInfo *world);
Traits traits_of_player(void);

/// 1 while flying and otherwise 0. Multiplying by this, unlike a branch, can be vectorised.
static inline float motion_flight(const Motion *motion) {
    return (float)(motion->mode == MOTION_FLYING);
}

/// The share of `seconds` that the motion's velocities count for, after drag.
static inline float motion_glide(const Motion *motion, const Traits *traits, float seconds) {
    float flight = motion_flight(motion);
    return 1 / (1 + (flight * traits->flying_drag + (1 - flight) * traits->sliding_drag) * seconds);
}

/// The pose `seconds` later, which is at least 0. Its orientation is not of unit length.
static inline Pose motion_pose_after(const Motion *motion, const Traits *traits, float seconds) {
    float t = float_min(seconds, traits->horizon), glide = t * motion_glide(motion, traits, t);
    float fall = 0.5f * motion_flight(motion) * t;
    Vec3 mean_velocity = vec3_add_scaled(motion->velocity, traits->acceleration, fall);
    Vec3 position = vec3_add_scaled(motion->pose.position, mean_velocity, glide);
    position.y = float_max(position.y, float_min(traits->floor, motion->pose.position.y));

    // tan(h) is about h (15 - h^2) / (15 - 6 h^2), for half the angle, h.
    Vec3 half = vec3_scale(motion->spin, 0.5f * glide);
    float squared = vec3_dot(half, half);
    Vec3 axis = vec3_scale(half, 15 - squared);
    Quat turn = {axis.x, axis.y, axis.z, 15 - 6 * squared};
    return (Pose){position, quat_mul(turn, motion->pose.orientation)};
}
