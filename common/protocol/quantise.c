#include "common/protocol/quantise.h"

#include <string.h>

#include "common/protocol/lanes.h"
#include "common/protocol/limits.h"

// Decoded values are held within these, so that no run of codes can reach infinity.
#define MAX_COORDINATE 8192.0f
#define MAX_RATE 1024.0f  // m/s and rad/s

/// 1/s: velocities are coded so as to make up for the rounding of the pose, at this rate.
#define CATCH_UP_RATE 5.0f

/// Of a step. Velocities are rounded towards the guess by this much, since small codes are short.
#define DEAD_ZONE 0.15f

#define CAMERA_TURN_STEP (1.0f / 32768)

/// The size of one step of each part of a code.
typedef struct {
    float position, turn, velocity, spin;
} StepSizes;

static StepSizes step_sizes(float length, float radius, uint32_t mode) {
    float angle = length / radius, rate = RATE_PER_STEP * (1 + (float)(mode == MOTION_SLIDING));
    return (StepSizes){length, float_min(angle / 4, 0.125f), rate * length, rate * angle};
}

static Vec3 clamp_each(Vec3 v, float limit) {
    return vec3_min(vec3_max(v, vec3(-limit, -limit, -limit)), vec3(limit, limit, limit));
}

/// Rounds to nearest, and holds the result within 2^22. Unlike lrintf, this can be vectorised:
/// adding 1.5 * 2^23 leaves the whole number in the low bits of the float.
static int32_t round_to_code(float value) {
    float shifted = copysignf(float_min(fabsf(value), 1 << (CODE_BITS - 3)), value) + 0x1.8p23f;
    int32_t bits;
    memcpy(&bits, &shifted, sizeof bits);
    return bits - 0x4b400000;
}

static Steps to_steps(Vec3 v, float step) {
    Vec3 scaled = vec3_scale(v, 1 / step);
    return (Steps){round_to_code(scaled.x), round_to_code(scaled.y), round_to_code(scaled.z)};
}

static Steps rate_to_steps(Vec3 rate, float step) {
    return to_steps(vec3_sub(rate, clamp_each(rate, DEAD_ZONE * step)), step);
}

static Steps turn_to_steps(Quat turn, float step) {
    return to_steps(turn_parameters(turn), step);
}

// ---- Motions, a batch at a time ----

typedef struct {
    int32_t x[LANES], y[LANES], z[LANES];
} StepLanes;

typedef struct {
    Vec3Lanes acceleration, asymmetry;
    float drag[LANES], horizon[LANES], radius[LANES], floor[LANES], braking[LANES];
} TraitLanes;

typedef struct {
    TraitLanes traits;
    float age[LANES], is_delta[LANES], step[LANES];
    uint32_t mode[LANES];
    MotionLanes guess;  // at first the baseline
    float rate[LANES];  // 1/s: a wrong pose suggests wrong velocities, by this much for each unit
    MotionLanes motion;
    StepLanes position, turn, velocity, spin;
} CodingBatch;

static Steps lanes_steps(const StepLanes *lanes, uint32_t i) {
    return (Steps){lanes->x[i], lanes->y[i], lanes->z[i]};
}

static void lanes_set_steps(StepLanes *lanes, uint32_t i, Steps steps) {
    lanes->x[i] = steps.x;
    lanes->y[i] = steps.y;
    lanes->z[i] = steps.z;
}

static Traits lanes_traits(const TraitLanes *lanes, uint32_t i) {
    return (Traits){lanes_vec3(&lanes->acceleration, i),
                    lanes->drag[i],
                    lanes->horizon[i],
                    lanes->radius[i],
                    lanes->floor[i],
                    lanes->braking[i],
                    lanes_vec3(&lanes->asymmetry, i)};
}

static void load(CodingBatch *restrict batch, uint32_t i, const Coding *coding) {
    static const MotionState nothing = {.pose.orientation.w = 1, .mode = MOTION_RESTING};
    const Traits *traits = coding->traits;
    lanes_set_vec3(&batch->traits.acceleration, i, traits->acceleration);
    lanes_set_vec3(&batch->traits.asymmetry, i, traits->asymmetry);
    batch->traits.drag[i] = traits->drag;
    batch->traits.horizon[i] = traits->horizon;
    batch->traits.radius[i] = traits->radius;
    batch->traits.floor[i] = traits->floor;
    batch->traits.braking[i] = traits->braking;
    batch->age[i] = (float)coding->age;
    batch->is_delta[i] = (float)(coding->baseline != NULL);
    batch->step[i] = step_of(coding->code->level) * (coding->is_piece ? 0.5f : 1);
    batch->mode[i] = coding->code->mode;
    lanes_set_motion(&batch->guess, i, coding->baseline ? coding->baseline : &nothing);
}

static void make_guesses(CodingBatch *batch) {
    for (uint32_t i = 0; i < LANES; i++) {
        MotionState motion = lanes_motion(&batch->guess, i);
        Traits traits = lanes_traits(&batch->traits, i);
        float seconds = batch->age[i] / TICKS_PER_SECOND;
        Pose pose = motion_pose_after(&motion, &traits, seconds);
        MotionProgress p = motion_progress(&motion, &traits, seconds);
        float flies = (float)(seconds < motion.flight), has_landed = p.has_flight - flies;
        float kept =
            p.drag_share * p.drag_share * (1 - p.braked) * (1 - has_landed * (1 - LANDING_SHARE));
        Vec3 velocity = vec3_add_scaled(motion.velocity, traits.acceleration, flies * p.flown);
        velocity.y *= 1 - has_landed;
        pose.orientation = quat_normalise(pose.orientation);
        Vec3 own_spin = motion_own_spin(&motion, &traits);
        Vec3 spin =
            vec3_add(motion_precession(&motion, own_spin), quat_rotate(pose.orientation, own_spin));
        lanes_set_pose(&batch->guess.pose, i, pose);
        lanes_set_vec3(&batch->guess.velocity, i, vec3_scale(velocity, kept));
        lanes_set_vec3(&batch->guess.spin, i, vec3_scale(spin, kept));
        batch->rate[i] = batch->is_delta[i] * 1.5f / (seconds + 0.1f);
    }
}

/// A position that is off by many steps went wrong lately, or it would have been sent sooner.
static Vec3 guess_velocity(const CodingBatch *batch, uint32_t i, Steps position,
                           const StepSizes *sizes) {
    float lately = 3 - 9 / float_max((float)(int32_t)shell_of(position), 3);
    float rate = batch->rate[i] + batch->is_delta[i] * lately;
    return vec3_add(lanes_vec3(&batch->guess.velocity, i),
                    from_steps(position, sizes->position * rate));
}

static Vec3 guess_spin(const CodingBatch *batch, uint32_t i, Steps turn, const StepSizes *sizes) {
    return vec3_add(lanes_vec3(&batch->guess.spin, i),
                    from_steps(turn, 4 * sizes->turn * batch->rate[i]));
}

static void make_codes(CodingBatch *batch) {
    for (uint32_t i = 0; i < LANES; i++) {
        MotionState motion = lanes_motion(&batch->motion, i);
        Pose guess = lanes_pose(&batch->guess.pose, i);
        StepSizes sizes = step_sizes(batch->step[i], batch->traits.radius[i], batch->mode[i]);
        Vec3 move = vec3_sub(motion.pose.position, guess.position);
        Vec3 parameters =
            turn_parameters(quat_mul(motion.pose.orientation, quat_conjugate(guess.orientation)));
        Steps position = to_steps(move, sizes.position), turn = to_steps(parameters, sizes.turn);
        Vec3 velocity =
            vec3_add_scaled(vec3_sub(motion.velocity, guess_velocity(batch, i, position, &sizes)),
                            vec3_sub(move, from_steps(position, sizes.position)), CATCH_UP_RATE);
        // This measure of what the turn's rounding leaves holds only for a small turn.
        Vec3 spin = vec3_add_scaled(vec3_sub(motion.spin, guess_spin(batch, i, turn, &sizes)),
                                    vec3_sub(parameters, from_steps(turn, sizes.turn)),
                                    4 * CATCH_UP_RATE * batch->is_delta[i]);
        float moves = (float)(batch->mode[i] != MOTION_RESTING);
        lanes_set_steps(&batch->position, i, position);
        lanes_set_steps(&batch->turn, i, turn);
        lanes_set_steps(&batch->velocity, i,
                        rate_to_steps(vec3_scale(velocity, moves), sizes.velocity));
        lanes_set_steps(&batch->spin, i, rate_to_steps(vec3_scale(spin, moves), sizes.spin));
    }
}

static Vec3 add_steps(Vec3 guess, Steps steps, float step, float limit) {
    return clamp_each(vec3_add(guess, from_steps(steps, step)), limit);
}

static void make_motions(CodingBatch *batch) {
    for (uint32_t i = 0; i < LANES; i++) {
        Traits traits = lanes_traits(&batch->traits, i);
        Pose guess = lanes_pose(&batch->guess.pose, i);
        StepSizes sizes = step_sizes(batch->step[i], traits.radius, batch->mode[i]);
        Steps position = lanes_steps(&batch->position, i), turn = lanes_steps(&batch->turn, i);
        float max_rate = MAX_RATE * (float)(batch->mode[i] != MOTION_RESTING);
        MotionState motion = {
            .pose = {add_steps(guess.position, position, sizes.position, MAX_COORDINATE),
                     quat_normalise(
                         quat_mul(turn_from_steps(turn, sizes.turn), guess.orientation))},
            .velocity = add_steps(guess_velocity(batch, i, position, &sizes),
                                  lanes_steps(&batch->velocity, i), sizes.velocity, max_rate),
            .spin = add_steps(guess_spin(batch, i, turn, &sizes), lanes_steps(&batch->spin, i),
                              sizes.spin, max_rate),
            .mode = (MotionMode)batch->mode[i]};
        motion_plan(&motion, &traits);
        lanes_set_motion(&batch->motion, i, &motion);
    }
}

static void load_code(CodingBatch *restrict batch, uint32_t i, const MotionCode *code) {
    lanes_set_steps(&batch->position, i, code->position);
    lanes_set_steps(&batch->turn, i, code->turn);
    lanes_set_steps(&batch->velocity, i, code->velocity);
    lanes_set_steps(&batch->spin, i, code->spin);
}

static void store_code(const CodingBatch *restrict batch, uint32_t i, MotionCode *code) {
    code->position = lanes_steps(&batch->position, i);
    code->turn = lanes_steps(&batch->turn, i);
    code->velocity = lanes_steps(&batch->velocity, i);
    code->spin = lanes_steps(&batch->spin, i);
}

/// Spare lanes repeat the last coding. That of a thing that is gone is worked on, and thrown away.
FLATTEN static void code_all(const Coding *codings, size_t count, bool encodes,
                             MotionState *decoded) {
    for (size_t first = 0; first < count; first += LANES) {
        CodingBatch batch;
        uint32_t used = count - first < LANES ? (uint32_t)(count - first) : LANES;
        for (uint32_t i = 0; i < LANES; i++) {
            const Coding *coding = &codings[first + (i < used ? i : used - 1)];
            load(&batch, i, coding);
            if (encodes)
                lanes_set_motion(&batch.motion, i, coding->motion);
            else
                load_code(&batch, i, coding->code);
        }
        make_guesses(&batch);
        if (encodes) make_codes(&batch);
        make_motions(&batch);
        for (uint32_t i = 0; i < used; i++) {
            if (encodes) store_code(&batch, i, codings[first + i].code);
            decoded[first + i] =
                batch.mode[i] == MOTION_GONE ? (MotionState){0} : lanes_motion(&batch.motion, i);
        }
    }
}

WIDE_VECTORS static void code_all_wide(const Coding *codings, size_t count, bool encodes,
                                       MotionState *decoded) {
    code_all(codings, count, encodes, decoded);
}

void motions_encode(const Coding *codings, size_t count, MotionState *decoded) {
    (has_wide_vectors() ? code_all_wide : code_all)(codings, count, true, decoded);
}

void motions_decode(const Coding *codings, size_t count, MotionState *decoded) {
    (has_wide_vectors() ? code_all_wide : code_all)(codings, count, false, decoded);
}

// ---- Cameras ----

CameraCode camera_encode(Pose camera) {
    return (CameraCode){to_steps(clamp_each(camera.position, CAMERA_RANGE), FINEST_STEP),
                        turn_to_steps(camera.orientation, CAMERA_TURN_STEP)};
}

Pose camera_decode(const CameraCode *code) {
    return (Pose){clamp_each(from_steps(code->position, FINEST_STEP), CAMERA_RANGE),
                  quat_normalise(turn_from_steps(code->turn, CAMERA_TURN_STEP))};
}

// ---- Impacts ----

#define IMPACT_STEP (1.0f / 16)  // m
#define IMPACT_RANGE 4095.0f

ImpactCode impact_encode(const Impact *impact) {
    float strength = 3 * (log2f(impact->impulse) + 4) + 0.5f;
    return (ImpactCode){
        impact->kind, 0, (uint32_t)float_clamp(strength, 0, (1 << IMPACT_STRENGTH_BITS) - 1),
        to_steps(clamp_each(impact->position, IMPACT_RANGE), IMPACT_STEP), impact->material};
}

Impact impact_decode(const ImpactCode *code, int64_t update_tick) {
    return (Impact){code->kind, from_steps(code->position, IMPACT_STEP),
                    exp2f((float)code->strength / 3 - 4), code->material, update_tick - code->age};
}

// ---- Extents ----

uint32_t extent_encode(float extent) {
    int exponent;
    float held = float_clamp(extent, extent_decode(0), extent_decode(EXTENT_CODE_COUNT - 1));
    float eighths = ceilf(16 * frexpf(held, &exponent));
    return (uint32_t)(8 * (exponent + 8) + (int)eighths);
}

float extent_decode(uint32_t code) {
    return ldexpf((float)(8 + code % 8), (int)(code / 8) - 13);
}
