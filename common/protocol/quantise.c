#include "common/protocol/quantise.h"

#include "common/protocol/limits.h"
#include "common/protocol/wire.h"

// Decoded values are held within these, so that no run of codes can reach infinity.
#define MAX_COORDINATE 8192.0f
#define MAX_RATE 1024.0f  // m/s and rad/s

#define CAMERA_TURN_STEP (1.0f / 32768)

/// The size of one step of each part of a code.
typedef struct {
    float position, turn, velocity, spin;
} StepSizes;

static StepSizes step_sizes(uint32_t level, const Traits *traits) {
    float length = FINEST_STEP * (float)(1U << level), angle = length / traits->reach;
    return (StepSizes){length, float_min(angle / 4, 0.125f), 6 * length, 6 * angle};
}

static Vec3 clamp_each(Vec3 v, float limit) {
    return vec3_min(vec3_max(v, vec3(-limit, -limit, -limit)), vec3(limit, limit, limit));
}

static Steps to_steps(Vec3 v, float step) {
    Vec3 scaled = clamp_each(vec3_scale(v, 1 / step), 1 << (CODE_BITS - 3));
    return (Steps){(int32_t)lrintf(scaled.x), (int32_t)lrintf(scaled.y), (int32_t)lrintf(scaled.z)};
}

static Vec3 from_steps(Steps steps, float step) {
    return vec3((float)steps.x * step, (float)steps.y * step, (float)steps.z * step);
}

// A turn is coded by its modified Rodrigues parameters: the axis times tan(angle / 4). They suit
// small corrections and whole orientations alike, and any three numbers make a valid turn.
static Steps turn_to_steps(Quat turn, float step) {
    float scale = copysignf(1 / (1 + fabsf(turn.w)), turn.w);
    return to_steps(vec3_scale(vec3(turn.x, turn.y, turn.z), scale), step);
}

/// Not of unit length.
static Quat turn_from_steps(Steps steps, float step) {
    Vec3 p = from_steps(steps, step);
    return (Quat){2 * p.x, 2 * p.y, 2 * p.z, 1 - vec3_dot(p, p)};
}

Guess guess_from(const Motion *baseline, const Traits *traits, uint32_t ticks) {
    float seconds = (float)ticks / TICKS_PER_SECOND;
    Pose pose = motion_pose_after(baseline, traits, seconds);
    Guess guess = {.pose = {pose.position, quat_normalize(pose.orientation)},
                   .rate = 1.5f / (seconds + 0.1f)};
    Progress p = motion_progress(baseline, traits, seconds);
    Vec3 velocity = baseline->velocity;
    float kept = p.drag_share * p.drag_share * (1 - p.braked);
    if (p.has_flight > 0 && seconds < baseline->flight) {
        velocity = vec3_add_scaled(velocity, traits->acceleration, p.flown);
    } else if (p.has_flight > 0) {
        velocity.y = 0;
        kept *= LANDING_SHARE;
    }
    guess.velocity = vec3_scale(velocity, kept);
    guess.spin = vec3_scale(baseline->spin, kept);
    return guess;
}

uint32_t level_for_step(float step) {
    return bit_width((uint32_t)float_clamp(step / FINEST_STEP, 1, 1 << MAX_LEVEL)) - 1;
}

MotionMode motion_mode_at_level(const Motion *motion, const Traits *traits, uint32_t level) {
    if (motion->mode != MOTION_SLIDING) return motion->mode;
    StepSizes steps = step_sizes(level, traits);
    Vec3 v = vec3_scale(motion->velocity, 1 / steps.velocity);
    Vec3 w = vec3_scale(motion->spin, 1 / steps.spin);
    return vec3_dot(v, v) + vec3_dot(w, w) < 2 ? MOTION_RESTING : MOTION_SLIDING;
}

static Vec3 add_steps(Vec3 guess, Steps steps, float step, float limit) {
    return clamp_each(vec3_add(guess, from_steps(steps, step)), limit);
}

static Vec3 guess_velocity(const Guess *guess, const MotionCode *code, const StepSizes *steps) {
    return vec3_add(guess->velocity, from_steps(code->position, steps->position * guess->rate));
}

static Vec3 guess_spin(const Guess *guess, const MotionCode *code, const StepSizes *steps) {
    return vec3_add(guess->spin, from_steps(code->turn, 4 * steps->turn * guess->rate));
}

Motion motion_encode(const Motion *motion, const Guess *guess, const Traits *traits,
                     MotionCode *code) {
    *code = (MotionCode){.mode = code->mode, .level = code->level};
    StepSizes steps = step_sizes(code->level, traits);
    if (code->mode != MOTION_GONE) {
        Quat turn = quat_mul(motion->pose.orientation, quat_conjugate(guess->pose.orientation));
        code->position =
            to_steps(vec3_sub(motion->pose.position, guess->pose.position), steps.position);
        code->turn = turn_to_steps(turn, steps.turn);
    }
    if (code->mode >= MOTION_SLIDING) {
        code->velocity = to_steps(vec3_sub(motion->velocity, guess_velocity(guess, code, &steps)),
                                  steps.velocity);
        code->spin = to_steps(vec3_sub(motion->spin, guess_spin(guess, code, &steps)), steps.spin);
    }
    return motion_decode(code, guess, traits);
}

Motion motion_decode(const MotionCode *code, const Guess *guess, const Traits *traits) {
    Motion motion = {.mode = (MotionMode)code->mode};
    if (code->mode == MOTION_GONE) return motion;
    StepSizes steps = step_sizes(code->level, traits);
    Quat turn = turn_from_steps(code->turn, steps.turn);
    motion.pose.position =
        add_steps(guess->pose.position, code->position, steps.position, MAX_COORDINATE);
    motion.pose.orientation = quat_normalize(quat_mul(turn, guess->pose.orientation));
    if (code->mode == MOTION_RESTING) return motion;
    motion.velocity =
        add_steps(guess_velocity(guess, code, &steps), code->velocity, steps.velocity, MAX_RATE);
    motion.spin = add_steps(guess_spin(guess, code, &steps), code->spin, steps.spin, MAX_RATE);
    motion_plan(&motion, traits);
    return motion;
}

CameraCode camera_encode(Pose camera) {
    return (CameraCode){to_steps(clamp_each(camera.position, CAMERA_RANGE), FINEST_STEP),
                        turn_to_steps(camera.orientation, CAMERA_TURN_STEP)};
}

Pose camera_decode(const CameraCode *code) {
    return (Pose){clamp_each(from_steps(code->position, FINEST_STEP), CAMERA_RANGE),
                  quat_normalize(turn_from_steps(code->turn, CAMERA_TURN_STEP))};
}
