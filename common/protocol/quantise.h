// Motions and cameras as whole numbers. Every code, however it was made, stands for finite values
// and a unit orientation.
#pragma once

#include "common/protocol/motion.h"

enum {
    MAX_LEVEL = 10,
    CODE_BITS = 25,  // for each component of a code, with its sign
};

/// m: the step of a position at level 0. Each level doubles every step.
#define FINEST_STEP (1.0f / 1024)

typedef struct {
    int32_t x, y, z;
} Steps;

/// A motion, as its difference from a guess that both sides can make.
typedef struct {
    uint32_t mode;   // a MotionMode
    uint32_t level;  // from 0 to MAX_LEVEL
    Steps position, turn, velocity, spin;
} MotionCode;

typedef struct {
    Pose pose;
    Vec3 velocity, spin;
    float rate;  // 1/s: a wrong pose suggests wrong velocities, by this much for each unit
} Guess;

/// The guess when there is nothing to go on: unturned, and still at the origin.
static inline Guess guess_nothing(void) {
    return (Guess){.pose.orientation = quat_identity()};
}

/// The guess from a motion that is `ticks` old.
Guess guess_from(const Motion *baseline, const Traits *traits, uint32_t ticks);

/// The coarsest level whose position step is at most `step` m, or else 0.
uint32_t level_for_step(float step);

/// `mode` itself, or MOTION_RESTING when a slide is too slow to tell from rest at this level.
MotionMode motion_mode_at_level(const Motion *motion, const Traits *traits, uint32_t level);

/// Fills in the steps of a `code` whose mode and level are set, and returns it decoded.
Motion motion_encode(const Motion *motion, const Guess *guess, const Traits *traits,
                     MotionCode *code);

Motion motion_decode(const MotionCode *code, const Guess *guess, const Traits *traits);

enum { CAMERA_POSITION_BITS = 22, CAMERA_TURN_BITS = 17 };

/// A camera's pose, to 0.5 mm along each axis and about 0.0001 rad.
typedef struct {
    Steps position, turn;
} CameraCode;

/// `camera` must be finite. It is first moved to within CAMERA_RANGE.
CameraCode camera_encode(Pose camera);
Pose camera_decode(const CameraCode *code);
