// Motions and cameras as whole numbers. Every code, however it was made, stands for finite values
// and a unit orientation.
#pragma once

#include <stdlib.h>

#include "common/protocol/impact.h"
#include "common/protocol/motion.h"

enum {
    MAX_LEVEL = 10,
    CODE_BITS = 25,  // for each component of a code, with its sign
};

/// m: the step of a position at level 0. Each level doubles every step.
#define FINEST_STEP (1.0f / 1024)

/// 1/s: the step of a velocity, against that of a position. A slide's is twice that, as it is soon
/// over.
#define RATE_PER_STEP 8.0f

typedef struct {
    int32_t x, y, z;
} Steps;

static inline Steps steps_add(Steps a, Steps b) {
    return (Steps){a.x + b.x, a.y + b.y, a.z + b.z};
}

static inline Steps steps_sub(Steps a, Steps b) {
    return (Steps){a.x - b.x, a.y - b.y, a.z - b.z};
}

static inline bool steps_are_same(Steps a, Steps b) {
    return a.x == b.x && a.y == b.y && a.z == b.z;
}

static inline uint32_t shell_of(Steps steps) {
    return (uint32_t)(abs(steps.x) + abs(steps.y) + abs(steps.z));
}

static inline Vec3 from_steps(Steps steps, float step) {
    return vec3((float)steps.x * step, (float)steps.y * step, (float)steps.z * step);
}

/// A turn is coded by its modified Rodrigues parameters: the axis times tan(angle / 4). They suit
/// small corrections and whole orientations alike, and any three numbers make a valid turn.
static inline Vec3 turn_parameters(Quat turn) {
    return vec3_scale(vec3(turn.x, turn.y, turn.z), copysignf(1 / (1 + fabsf(turn.w)), turn.w));
}

/// Not of unit length.
static inline Quat turn_from_steps(Steps steps, float step) {
    Vec3 p = from_steps(steps, step);
    return (Quat){2 * p.x, 2 * p.y, 2 * p.z, 1 - vec3_dot(p, p)};
}

/// A motion, as its difference from a guess that both sides can make.
typedef struct {
    uint32_t mode;   // a MotionMode
    uint32_t level;  // from 0 to MAX_LEVEL
    Steps position, turn, velocity, spin;
} MotionCode;

/// At rest, and coded as finely as can be.
static inline bool motion_code_is_final(const MotionCode *code) {
    return (code->mode == MOTION_RESTING) & (code->level == 0);
}

static inline float step_of(uint32_t level) {
    return FINEST_STEP * (float)(1U << level);
}

/// The coarsest level whose position step is at most `step` m, or else 0.
static inline uint32_t level_for_step(float step) {
    return 31
           - (uint32_t)__builtin_clz((uint32_t)float_clamp(step / FINEST_STEP, 1, 1 << MAX_LEVEL));
}

/// The motion's own mode, or MOTION_RESTING when a slide is too slow to tell from rest at this
/// level.
static inline MotionMode motion_mode_at_level(const MotionState *motion, const Traits *traits,
                                              uint32_t level) {
    Vec3 v = motion->velocity, w = vec3_scale(motion->spin, traits->radius);
    float step = RATE_PER_STEP * step_of(level);
    bool is_slow = vec3_dot(v, v) + vec3_dot(w, w) < 2 * step * step;
    return (MotionMode)(motion->mode - ((motion->mode == MOTION_SLIDING) & is_slow));
}

/// One motion to code or decode. They go many at a time, which is several times faster.
typedef struct {
    MotionCode *code;
    const Traits *traits;
    const MotionState *baseline;  // to make the guess from, or NULL to guess nothing
    uint32_t age;                 // of the baseline, in ticks
    bool is_piece;                // its steps are halved, since its members' homes add errors
    const MotionState *motion;    // only for coding
} Coding;

/// Fills in the steps of codes whose modes and levels are set, and gives them decoded.
void motions_encode(const Coding *codings, size_t count, MotionState *decoded);

/// Leaves the codes as they are.
void motions_decode(const Coding *codings, size_t count, MotionState *decoded);

/// An edge of the box that holds a shape with data: there are eight to an octave, from 2^-10 m.
enum { EXTENT_CODE_COUNT = 26 * 8 + 1 };

/// The least that is no shorter, or else the greatest.
uint32_t extent_encode(float extent);
float extent_decode(uint32_t code);

enum { CAMERA_POSITION_BITS = 22, CAMERA_TURN_BITS = 17 };

/// A camera's pose, to 0.5 mm along each axis and about 0.0001 rad.
typedef struct {
    Steps position, turn;
} CameraCode;

/// `camera` must be finite. It is first moved to within CAMERA_RANGE.
CameraCode camera_encode(Pose camera);
Pose camera_decode(const CameraCode *code);

enum { IMPACT_POSITION_BITS = 17, IMPACT_STRENGTH_BITS = 6 };

/// An impact, to 3 cm along each axis and an eighth of its impulse.
typedef struct {
    uint32_t kind;
    uint32_t age;  // ticks before the update's: 0 or 1
    uint32_t strength;
    Steps position;
    uint32_t material;
} ImpactCode;

/// `impact` must be finite, with an impulse above 0. The code's age is 0.
ImpactCode impact_encode(const Impact *impact);
Impact impact_decode(const ImpactCode *code, int64_t update_tick);
