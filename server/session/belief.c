#include "server/session/belief.h"

#include <string.h>

#include "common/base/memory.h"

enum { BELIEF_DOUBTED = 4, MODE_MASK = 3, MAX_REST = 3 };

// In metres. The tolerance is above what the finest code leaves: 0.85 mm each in place and in turn.
#define TOLERANCE 0.002f
#define DOUBT_ERROR 0.05f
#define MAX_ERROR 4.0f     // also that of a thing that is missing, or should be
#define SUDDEN_ERROR 0.1f  // what a blow may add between two surveys

#define UNSEEN_WEIGHT 0.1f  // of an error behind the camera
#define AGEING_RATE 0.5f    // 1/s: a wrong pose at rest gains priority, so that none starves

typedef struct {
    Vec3 eye, forward;
    uint32_t tick;
} Viewpoint;

typedef struct {
    float error[LANES], priority[LANES];
    float urgency[LANES];    // the priority that a metre of error would have
    int32_t is_busy[LANES];  // is wrong, or may become so while the truth stands still
} Findings;

void belief_create(Belief *belief, const Mirror *mirror) {
    belief->blocks = memory_allocate(mirror->block_count, sizeof(BeliefBlock));
    belief->statuses = memory_allocate(mirror->block_count, sizeof(BlockStatus));
}

void belief_destroy(Belief *belief) {
    free(belief->blocks);
    free(belief->statuses);
}

void belief_set(Belief *belief, uint32_t slot, const Motion *motion, uint32_t tick) {
    BeliefBlock *block = &belief->blocks[slot / LANES];
    uint32_t lane = slot % LANES;
    lanes_set_pose(&block->pose, lane, motion->pose);
    lanes_set_vec3(&block->velocity, lane, motion->velocity);
    lanes_set_vec3(&block->spin, lane, motion->spin);
    block->tick[lane] = tick;
    block->mode[lane] = motion->mode;
}

void belief_doubt(Belief *belief, uint32_t slot) {
    belief->blocks[slot / LANES].mode[slot % LANES] |= BELIEF_DOUBTED;
    belief->statuses[slot / LANES] = (BlockStatus){0};
}

static inline float seconds_since(uint32_t then, uint32_t now) {
    return (float)(int32_t)((now - then) & INT32_MAX) * (1.0f / TICKS_PER_SECOND);
}

/// In metres. `drawn` need not have a unit orientation.
static inline float pose_error(Pose truth, Pose drawn, float reach) {
    Quat turn = quat_mul(truth.orientation, quat_conjugate(drawn.orientation));
    float sine_squared = turn.x * turn.x + turn.y * turn.y + turn.z * turn.z;
    float angle = 2 * sqrtf(sine_squared / (sine_squared + turn.w * turn.w + 1e-20f));
    return vec3_distance(truth.position, drawn.position) + reach * angle;
}

/// 1 within 55 degrees of straight ahead, which covers a wide screen's corners; then it falls off.
static inline float view_weight(float cosine) {
    return float_clamp(1 + 4 * (cosine - 0.57f), UNSEEN_WEIGHT, 1);
}

// The loop has no branch, so that the compiler turns it into one pass of vector instructions.
static inline void compare(const BeliefBlock *restrict belief, const TruthBlock *restrict truth,
                           Viewpoint view, Findings *restrict findings) {
    for (uint32_t i = 0; i < LANES; i++) {
        Motion motion = {lanes_pose(&belief->pose, i), lanes_vec3(&belief->velocity, i),
                         lanes_vec3(&belief->spin, i), (MotionMode)(belief->mode[i] & MODE_MASK)};
        Traits traits = {lanes_vec3(&truth->acceleration, i),
                         truth->flying_drag[i],
                         truth->sliding_drag[i],
                         truth->floor[i],
                         truth->horizon[i],
                         truth->reach[i]};
        Pose pose = lanes_pose(&truth->pose, i);
        float age = seconds_since(belief->tick[i], view.tick);
        float gap = pose_error(pose, motion_pose_after(&motion, &traits, age), traits.reach);

        float is_drawn = (float)(motion.mode != MOTION_GONE);
        float is_astray = fabsf(is_drawn - truth->presence[i]);
        float error =
            is_drawn * truth->presence[i] * float_min(gap, MAX_ERROR)
            + DOUBT_ERROR / BELIEF_DOUBTED * (float)(int32_t)(belief->mode[i] & BELIEF_DOUBTED);
        error = error > TOLERANCE ? error : 0;

        Vec3 offset = vec3_sub(pose.position, view.eye);
        float nearness = 1 / sqrtf(vec3_dot(offset, offset) + 1);
        float urgency = nearness * view_weight(vec3_dot(offset, view.forward) * nearness);
        float ageing = 1 + AGEING_RATE * seconds_since(truth->changed[i], view.tick);

        findings->error[i] = float_max(error, is_astray * MAX_ERROR);
        findings->priority[i] =
            is_astray * MAX_ERROR * nearness + (1 - is_astray) * error * ageing * urgency;
        findings->urgency[i] = urgency * truth->presence[i];
        findings->is_busy[i] =
            (findings->error[i] > 0) | ((motion.mode >= MOTION_SLIDING) & (age < traits.horizon));
    }
}

/// Of values that are not negative, which have the same order as their bits.
static inline float greatest(const float values[LANES]) {
    int32_t bits[LANES], most = 0;
    memcpy(bits, values, sizeof bits);
    for (uint32_t i = 0; i < LANES; i++) most = bits[i] > most ? bits[i] : most;
    float result;
    memcpy(&result, &most, sizeof result);
    return result;
}

/// How many surveys a block can miss before even a sudden blow would make it worth sending.
static inline uint32_t rest_for(const Findings *findings, float worst, float threshold) {
    float surveys = (threshold - worst) / (SUDDEN_ERROR * greatest(findings->urgency) + 1e-9f);
    return (uint32_t)float_clamp(surveys, 0, MAX_REST);
}

static inline size_t list_due_blocks(Belief *belief, const Mirror *mirror, uint32_t *due) {
    size_t count = 0;
    for (uint32_t block = 0; block < mirror->block_count; block++) {
        BlockStatus *status = &belief->statuses[block];
        due[count] = block;
        count += (status->rest == 0) & (status->right_at != mirror->revisions[block]);
        status->rest -= status->rest > 0;
    }
    return count;
}

static inline void prefetch(const void *start, size_t size) {
    for (size_t at = 0; at < size; at += 64) __builtin_prefetch((const char *)start + at);
}

__attribute__((flatten)) static size_t survey(Belief *belief, const Mirror *mirror,
                                              const Viewpoint *view, float threshold,
                                              Candidate *out) {
    uint32_t due[MAX_SLOTS / LANES + 1];
    size_t due_count = list_due_blocks(belief, mirror, due), count = 0;
    float least = threshold / 3;
    for (size_t n = 0; n < due_count; n++) {
        if (n + 2 < due_count) {
            prefetch(&belief->blocks[due[n + 2]], sizeof(BeliefBlock));
            prefetch(&mirror->blocks[due[n + 2]], sizeof(TruthBlock));
        }
        uint32_t block = due[n];
        Findings findings;
        compare(&belief->blocks[block], &mirror->blocks[block], *view, &findings);

        int32_t is_busy = 0;
        for (uint32_t i = 0; i < LANES; i++) is_busy |= findings.is_busy[i];
        float worst = greatest(findings.priority);
        belief->statuses[block] = (BlockStatus){is_busy ? 0 : mirror->revisions[block],
                                                rest_for(&findings, worst, threshold)};
        if (worst <= least) continue;
        for (uint32_t i = 0; i < LANES; i++) {
            out[count] = (Candidate){block * LANES + i, findings.error[i], findings.priority[i]};
            count += findings.priority[i] > least;
        }
    }
    return count;
}

#if defined(__x86_64__)
/// The same code, compiled for wider vectors.
__attribute__((flatten, target("avx2"))) static size_t
survey_avx2(Belief *belief, const Mirror *mirror, const Viewpoint *view, float threshold,
            Candidate *out) {
    return survey(belief, mirror, view, threshold, out);
}
#endif

void belief_survey(Belief *belief, const Mirror *mirror, Pose camera, float threshold,
                   Candidates *candidates) {
    Viewpoint view = {camera.position, quat_rotate(camera.orientation, vec3(0, 0, -1)),
                      (uint32_t)mirror->tick};
    array_reserve(candidates, (size_t)mirror->block_count * LANES);
#if defined(__x86_64__)
    if (__builtin_cpu_supports("avx2")) {
        candidates->count = survey_avx2(belief, mirror, &view, threshold, candidates->items);
        return;
    }
#endif
    candidates->count = survey(belief, mirror, &view, threshold, candidates->items);
}
