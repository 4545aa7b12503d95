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

/// A motion flies for a while, which may be no time at all, and then slides to a halt.
typedef struct {
    Pose pose;
    Vec3 velocity, spin;  // world axes
    MotionMode mode;
    float flight, slide;  // s; motion_plan works them out from the rest
} MotionState;

#define NO_FLOOR (-1e9f)  // farther down than anything can fall

#define BODY_HORIZON 1.5f  // s
#define BODY_BRAKING 8.0f  // m/s^2, of all but a ball

/// What follows from the kind of thing that is in a slot.
typedef struct {
    Vec3 acceleration;  // while flying
    float drag;         // 1/s, while flying
    float horizon;      // s after which a motion is held still
    float radius;       // m: a power of two, by which a turn counts as a distance
    float floor;        // m: the height at which a flight ends
    float braking;      // m/s^2, while sliding; 0 for a thing that coasts
    Vec3 asymmetry;     // for each of its axes: 1 - that moment of inertia / the middle one
} Traits;

Traits traits_of_body(const ShapeDesc *desc, const WorldInfo *world);
Traits traits_of_shot(ShotType type, const WorldInfo *world);
Traits traits_of_player(void);

/// s: the slide of a thing that coasts, which is so long that it does not slow down.
#define COASTING_SLIDE 1e4f

/// The share of its speed and its spin that a flight keeps on landing.
#define LANDING_SHARE 0.8f

// None of the rest branches, so that it can be vectorised.

static inline float time_to_land(const MotionState *motion, const Traits *traits) {
    float height = float_max(motion->pose.position.y - traits->floor, 0);
    float rise = motion->velocity.y, pull = -traits->acceleration.y;
    float squared = rise * rise + 2 * pull * height, root = sqrtf(float_max(squared, 0));
    // The two forms of the quadratic's root that lose no digits.
    float above = rise >= 0 ? rise + root : 2 * height, below = rise >= 0 ? pull : root - rise;
    bool lands = (below > 0) & (squared >= 0);
    return float_min(lands ? above / float_max(below, 1e-20f) : traits->horizon, traits->horizon);
}

static inline void motion_plan(MotionState *motion, const Traits *traits) {
    float has_flight = (float)(motion->mode == MOTION_FLYING);
    float share = 1 - has_flight * (1 - LANDING_SHARE);
    Vec3 sliding = vec3_mul(motion->velocity, vec3(share, 1 - has_flight, share));
    motion->flight = has_flight * time_to_land(motion, traits);
    float slide = 0.05f + vec3_length(sliding) / float_max(traits->braking, 1e-9f);
    motion->slide = traits->braking > 0 ? slide : COASTING_SLIDE;
}

/// How far a motion has got.
typedef struct {
    float flown;       // s
    float drag_share;  // of the flight's distance that drag has left
    float braked;      // the share of the slide that is over
    float slid;        // s at the first speed that would cover the distance slid
    float has_flight;  // 1 or 0
} MotionProgress;

/// `seconds` is at least 0.
static inline MotionProgress motion_progress(const MotionState *motion, const Traits *traits,
                                             float seconds) {
    float t = float_min(seconds, traits->horizon), flown = float_min(t, motion->flight);
    float sliding = float_min(t - flown, motion->slide), braked = sliding / (motion->slide + 1e-9f);
    float has_flight = (float)(motion->mode == MOTION_FLYING);
    float share = 1 - has_flight * (1 - LANDING_SHARE);
    return (MotionProgress){flown, 1 / (1 + traits->drag * flown), braked,
                            share * sliding * (1 - 0.5f * braked), has_flight};
}

/// A turn by a rotation vector of up to about 6 rad. It is not of unit length: its parts are those
/// of the Padé approximant of tan(h), for half the angle, h.
static inline Quat turn_by(Vec3 rotation) {
    float s = float_min(0.25f * vec3_dot(rotation, rotation), 12);
    Vec3 axis = vec3_scale(rotation, 0.5f + s * (s * (1.0f / 1890) - 1.0f / 18));
    return (Quat){axis.x, axis.y, axis.z, 1 + s * (s * (1.0f / 63) - 4.0f / 9)};
}

/// A free body turns steadily about its angular momentum, and by this spin in its own axes on top.
/// That is exact if two of its moments of inertia are equal (Landau and Lifshitz, Mechanics, §33).
static inline Vec3 motion_own_spin(const MotionState *motion, const Traits *traits) {
    return vec3_mul(quat_unrotate(motion->pose.orientation, motion->spin),
                    vec3_scale(traits->asymmetry, (float)(motion->mode == MOTION_FLYING)));
}

/// The rest of the spin, in world axes.
static inline Vec3 motion_precession(const MotionState *motion, Vec3 own_spin) {
    return vec3_sub(motion->spin, quat_rotate(motion->pose.orientation, own_spin));
}

/// Its orientation is not of unit length.
static inline Pose motion_pose_after(const MotionState *motion, const Traits *traits,
                                     float seconds) {
    MotionProgress p = motion_progress(motion, traits, seconds);
    float coast = p.flown * p.drag_share, level = coast + p.slid;
    Vec3 travel = vec3_mul(motion->velocity, vec3(level, level - p.has_flight * p.slid, level));
    travel = vec3_add_scaled(travel, traits->acceleration, 0.5f * p.flown * coast);

    Vec3 own_spin = motion_own_spin(motion, traits);
    Quat turned = quat_mul(motion->pose.orientation, turn_by(vec3_scale(own_spin, level)));
    Quat precessed = turn_by(vec3_scale(motion_precession(motion, own_spin), level));
    return (Pose){vec3_add(motion->pose.position, travel), quat_mul(precessed, turned)};
}
