#include "server/replication/belief.h"

#include <string.h>

#include "common/base/memory.h"
#include "common/base/prefetch.h"

enum { MAX_REST = 11, BATCH = 8 };

// In metres.
#define TOLERANCE 0.0022f  // just above what the finest code may leave, in place and turn together
#define DOUBT_ERROR 0.05f
#define MAX_ERROR 4.0f     // also that of a thing that is missing, or should be
#define SUDDEN_ERROR 0.2f  // what a blow may add between two scans

#define LEAST_SHARE 0.79f    // of the threshold, to be a candidate; takes in the next coarse shell
#define UNSEEN_WEIGHT 0.01f  // of an error off the screen
#define EDGE_FALL 32.0f      // of the weight, for each radian past the screen's edge
#define FLIER_WEIGHT 0.2f    // shots and players are fast, and nothing rests against them
#define AGEING_RATE 0.2f     // 1/s: a wrong pose at rest gains priority, so that none starves

/// Radians of error that a moving player is allowed, or a crowd alone would fill the cap.
#define PLAYER_SLACK 0.004f

/// Radians. Each such turn of the camera between scans shortens the blocks' rests by one more.
#define HASTY_TURN 0.05f

/// The threshold, in radians, that earns each tick of hindsight.
#define HINDSIGHT_STEP 0.0008f

typedef struct {
    Vec3 eye, right, up, forward;
    SinCos side, top;  // of the angles to the screen's edges
    uint32_t tick;
    uint32_t haste;  // how many scans of a block's rest this one counts for
    float has_room;  // 1 or 0: for the final poses of what is at rest
    // A client draws some ticks behind its updates, and blends in each correction meanwhile. So
    // when there is too much to send, what counts is the error of that long ago.
    float hindsight;         // s
    const PoseLanes *poses;  // as they were then
} Viewpoint;

typedef struct {
    float age[LANES];  // s from the belief to the moment that is compared
    PoseLanes drawn;
    float error[LANES], priority[LANES];
    float urgency[LANES];    // the priority that a metre of error would have
    int32_t is_busy[LANES];  // is wrong, or may become so while the truth stands still
    int32_t is_overdue[LANES];
} Findings;

void belief_create(Belief *belief, const Mirror *mirror) {
    *belief = (Belief){0};
    // An aligned allocation would be cleared by hand, and so take up memory for unused slots.
    belief->memory = memory_allocate(mirror->block_count + 1, sizeof(BeliefBlock));
    belief->blocks = (BeliefBlock *)((char *)belief->memory + -(uintptr_t)belief->memory % 64);
    belief->statuses = memory_allocate(mirror->block_count, sizeof(BlockStatus));
    belief->overdue = memory_allocate(mirror->block_count, sizeof(Overdue));
}

void belief_destroy(Belief *belief) {
    free(belief->memory);
    free(belief->statuses);
    free(belief->overdue);
}

void belief_set(Belief *belief, uint32_t slot, const MotionState *motion, uint32_t tick) {
    BeliefBlock *block = &belief->blocks[slot / LANES];
    uint32_t lane = slot % LANES;
    lanes_set_motion(&block->motion, lane, motion);
    block->tick[lane] = tick;
    block->doubt[lane] = 0;
}

void belief_doubt(Belief *belief, uint32_t slot) {
    belief->blocks[slot / LANES].doubt[slot % LANES] = DOUBT_ERROR;
    belief->statuses[slot / LANES] = (BlockStatus){0};
}

void belief_promote(Belief *belief, const Mirror *mirror, int count) {
    uint32_t block = belief->next_in_turn;
    for (uint32_t left = mirror->block_count; left > 0 && count > 0; left--) {
        if (belief->overdue[block].count > 0) {
            count -= belief->overdue[block].count;
            belief->overdue[block].is_promoted = true;
            belief->statuses[block] = (BlockStatus){0};
        }
        if (++block == mirror->block_count) block = 0;
    }
    belief->next_in_turn = block;
}

static inline float ticks_to_seconds(uint32_t ticks) {
    return (float)(int32_t)(ticks & INT32_MAX) * TICK_SECONDS;
}

/// 1 on the screen, and falling off beyond its edges. `direction` is about of unit length.
static inline float view_weight(const Viewpoint *view, Vec3 direction) {
    float depth = vec3_dot(direction, view->forward);
    float beside =
        view->side.cos * fabsf(vec3_dot(direction, view->right)) - view->side.sin * depth;
    float above = view->top.cos * fabsf(vec3_dot(direction, view->up)) - view->top.sin * depth;
    return float_clamp(1 - EDGE_FALL * float_max(beside, above), UNSEEN_WEIGHT, 1);
}

/// Rounds down to one of four values in each octave. A newcomer is sent the nearest bodies first,
/// but in thick shells, because neighbours are cheaper to send together.
static inline float coarsen(float value) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    bits &= 0xffe00000;
    memcpy(&value, &bits, sizeof bits);
    return value;
}

// The next three loops are apart because the CPU overlaps the blocks of a batch only in a short
// one.

static inline void predict(const BeliefBlock *restrict belief, const FlightBlock *restrict flight,
                           const Viewpoint *restrict view, Findings *restrict findings) {
    for (uint32_t i = 0; i < LANES; i++) {
        MotionState motion = lanes_motion(&belief->motion, i);
        Traits traits = {lanes_vec3(&flight->acceleration, i), .drag = flight->drag[i],
                         .horizon = flight->horizon[i]};
        float age = ticks_to_seconds(view->tick - belief->tick[i]) - view->hindsight;
        findings->age[i] = age;
        findings->is_busy[i] =
            (age < 0) | ((motion.mode >= MOTION_SLIDING) & (age < traits.horizon));
        lanes_set_pose(&findings->drawn, i, motion_pose_after(&motion, &traits, float_max(age, 0)));
    }
}

static inline void compare(const BeliefBlock *restrict belief, const TruthBlock *restrict truth,
                           const PoseLanes *restrict poses, Findings *restrict findings) {
    for (uint32_t i = 0; i < LANES; i++) {
        float gap =
            pose_error(lanes_pose(poses, i), lanes_pose(&findings->drawn, i), truth->reach[i]);
        float counts = (float)((belief->motion.mode[i] != MOTION_GONE) & (findings->age[i] >= 0));
        float error = counts * truth->presence[i] * float_min(gap, MAX_ERROR) + belief->doubt[i];
        findings->error[i] = error > TOLERANCE ? error : 0;
    }
}

static inline void weigh(const BeliefBlock *restrict belief, const TruthBlock *restrict truth,
                         const PoseLanes *restrict poses, const Viewpoint *restrict view,
                         uint32_t first_slot, Findings *restrict findings) {
    float is_shot = (float)slot_is_shot(first_slot);
    float kind_weight = slot_is_body(first_slot) ? 1 : FLIER_WEIGHT;
    float slack = slot_is_player(first_slot) ? PLAYER_SLACK : 0;
    for (uint32_t i = 0; i < LANES; i++) {
        Vec3 offset = vec3_sub(lanes_vec3(&poses->position, i), view->eye);
        float nearness = 1 / sqrtf(vec3_dot(offset, offset) + 1);
        float in_view = view_weight(view, vec3_scale(offset, nearness));
        float urgency = nearness * in_view;

        uint32_t mode = belief->motion.mode[i];
        float still_for = ticks_to_seconds(view->tick - truth->changed[i]);
        float weight = (1 + AGEING_RATE * still_for) * kind_weight;
        float is_astray = fabsf((float)(mode != MOTION_GONE) - truth->presence[i]);
        float astray_urgency = is_shot * urgency + (1 - is_shot) * coarsen(nearness);
        float is_excused = (float)((still_for == 0) & (belief->doubt[i] == 0));
        float seen = float_max(findings->error[i] * nearness - slack * is_excused, 0) * in_view;
        findings->priority[i] =
            is_astray * MAX_ERROR * astray_urgency + (1 - is_astray) * seen * weight;
        // While things are missing the threshold soon falls, which is as urgent as a rising error.
        findings->urgency[i] = urgency * truth->presence[i] + is_astray * findings->priority[i];
        findings->error[i] = float_max(findings->error[i], is_astray * MAX_ERROR);
        findings->is_busy[i] |= (findings->error[i] > 0) | (still_for < view->hindsight);
        int32_t cannot_wait = is_astray > is_shot * truth->presence[i];
        float owed = is_astray + view->has_room * findings->error[i];
        findings->is_overdue[i] =
            cannot_wait | ((still_for >= OVERDUE_TICKS * TICK_SECONDS) & (owed > 0));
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

/// How many scans a block can miss before even a sudden blow would make it worth sending, rounded
/// up: hindsight has seen most blows coming.
static inline uint32_t rest_for(const Findings *findings, float worst, float threshold) {
    float scans = (threshold - worst) / (SUDDEN_ERROR * greatest(findings->urgency) + 1e-9f);
    int32_t whole = (int32_t)float_min(fabsf(scans) + 1, MAX_REST);
    return (uint32_t)(whole * (worst < threshold));
}

static inline size_t list_due_blocks(Belief *belief, const Mirror *mirror, uint32_t haste,
                                     uint32_t *due) {
    BlockStatus *restrict statuses = belief->statuses;
    const uint32_t *restrict revisions = mirror->revisions;
    uint32_t blocks = mirror->block_count;
    uint8_t is_due[MAX_SLOTS / LANES];
    for (uint32_t block = 0; block < blocks; block++) {
        uint32_t rest = statuses[block].rest;
        is_due[block] = (rest < haste) & (statuses[block].right_at != revisions[block]);
        statuses[block] = (BlockStatus){statuses[block].right_at, rest < haste ? 0 : rest - haste};
    }
    size_t count = 0;
    for (uint32_t block = 0; block < blocks; block++) {
        due[count] = block;
        count += is_due[block];
    }
    return count;
}

/// Examines up to BATCH blocks of the `count` in `due`, and asks the cache for the next batch: a
/// few lines at a time, which is all that the CPU can wait for at once.
static inline size_t examine(const Belief *belief, const Mirror *mirror, const Viewpoint *view,
                             const uint32_t *due, size_t count, Findings findings[BATCH]) {
    size_t batch = count < BATCH ? count : BATCH;
    for (size_t n = 0; n < batch; n++) {
        if (n + BATCH < count) {
            prefetch(&mirror->blocks[due[n + BATCH]], sizeof(TruthBlock));
            prefetch(&view->poses[due[n + BATCH]], sizeof(PoseLanes));
        }
        predict(&belief->blocks[due[n]], &mirror->flights[flight_index(due[n])], view,
                &findings[n]);
    }
    for (size_t n = 0; n < batch; n++) {
        if (n + BATCH < count) prefetch(&belief->blocks[due[n + BATCH]], sizeof(BeliefBlock) / 2);
        compare(&belief->blocks[due[n]], &mirror->blocks[due[n]], &view->poses[due[n]],
                &findings[n]);
    }
    for (size_t n = 0; n < batch; n++) {
        if (n + BATCH < count)
            prefetch((char *)&belief->blocks[due[n + BATCH]] + sizeof(BeliefBlock) / 2,
                     sizeof(BeliefBlock) / 2);
        weigh(&belief->blocks[due[n]], &mirror->blocks[due[n]], &view->poses[due[n]], view,
              due[n] * LANES, &findings[n]);
    }
    return batch;
}

static inline void note_overdue(Overdue *overdue, Findings *findings) {
    int32_t count = 0;
    for (uint32_t i = 0; i < LANES; i++) count += findings->is_overdue[i];
    for (uint32_t i = 0; overdue->is_promoted && i < LANES; i++)
        if (findings->is_overdue[i]) findings->priority[i] = PROMOTED_PRIORITY;
    *overdue = (Overdue){.count = overdue->is_promoted ? 0 : (uint8_t)count};
}

/// Adds the block's candidates at `out`, and returns the end of them.
static inline Candidate *conclude(Belief *belief, const Mirror *mirror, uint32_t block,
                                  const Findings *findings, float threshold, Candidate *out) {
    int32_t is_busy = 0;
    for (uint32_t i = 0; i < LANES; i++) is_busy |= findings->is_busy[i];
    float worst = greatest(findings->priority), least = LEAST_SHARE * threshold;
    belief->statuses[block] =
        (BlockStatus){is_busy ? 0 : mirror->revisions[block], rest_for(findings, worst, threshold)};
    if (worst <= least) return out;
    for (uint32_t i = 0; i < LANES; i++) {
        *out = (Candidate){block * LANES + i, findings->error[i], findings->priority[i]};
        out += findings->priority[i] > least;
    }
    return out;
}

FLATTEN static size_t scan(Belief *belief, const Mirror *mirror, const Viewpoint *view,
                           float threshold, Candidate *out) {
    uint32_t due[MAX_SLOTS / LANES + 1];
    size_t count = list_due_blocks(belief, mirror, view->haste, due);
    Candidate *end = out;
    for (size_t first = 0; first < count; first += BATCH) {
        Findings findings[BATCH];
        size_t batch = examine(belief, mirror, view, due + first, count - first, findings);
        for (size_t n = 0; n < batch; n++) {
            note_overdue(&belief->overdue[due[first + n]], &findings[n]);
            end = conclude(belief, mirror, due[first + n], &findings[n], threshold, end);
        }
    }
    return (size_t)(end - out);
}

WIDE_VECTORS static size_t scan_wide(Belief *belief, const Mirror *mirror, const Viewpoint *view,
                                     float threshold, Candidate *out) {
    return scan(belief, mirror, view, threshold, out);
}

static Viewpoint viewpoint(const Mirror *mirror, const Sight *sight, float threshold) {
    Quat facing = sight->camera.orientation;
    uint32_t hindsight = (uint32_t)float_min(threshold / HINDSIGHT_STEP, HISTORY - 1);
    return (Viewpoint){.eye = sight->camera.position,
                       .right = quat_rotate(facing, vec3(1, 0, 0)),
                       .up = quat_rotate(facing, vec3(0, 1, 0)),
                       .forward = quat_rotate(facing, vec3(0, 0, -1)),
                       .side = float_sin_cos((float)sight->lens.half_width * PI / 180),
                       .top = float_sin_cos((float)sight->lens.half_height * PI / 180),
                       .tick = (uint32_t)mirror->tick,
                       .has_room = (float)(threshold <= STRAINED_THRESHOLD),
                       .hindsight = ticks_to_seconds(hindsight),
                       .poses = mirror->poses[(mirror->tick + HISTORY - hindsight) % HISTORY]};
}

void belief_scan(Belief *belief, const Mirror *mirror, const Sight *sight, float threshold,
                 Candidates *candidates) {
    Viewpoint view = viewpoint(mirror, sight, threshold);
    view.haste = 1 + (uint32_t)(vec3_distance(view.forward, belief->forward) / HASTY_TURN);
    belief->forward = view.forward;
    array_reserve(candidates, (size_t)mirror->block_count * LANES);
    candidates->count = (has_wide_vectors() ? scan_wide : scan)(belief, mirror, &view, threshold,
                                                                candidates->items);
}
