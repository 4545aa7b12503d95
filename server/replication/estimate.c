#include "server/replication/estimate.h"

#include <string.h>

#include "common/base/memory.h"
#include "common/base/prefetch.h"

enum { MAX_SKIPS = 11, BATCH = 8 };

// In metres.
#define TOLERANCE 0.0022f  // just above what the finest code may leave, in place and turn together
#define UNCERTAIN_ERROR 0.05f
#define MAX_ERROR 4.0f     // also that of a thing that is missing, or should be
#define SUDDEN_ERROR 0.2f  // what an impact may add between two scans

#define LEAST_SHARE 0.79f     // of the threshold, to be a candidate: one band of `coarsen`
#define UNSEEN_WEIGHT 0.01f   // of an error off the screen
#define EDGE_FALL 32.0f       // of the weight, for each radian past the screen's edge
#define NON_BODY_WEIGHT 0.2f  // shots and players are fast, and nothing rests against them
#define AGEING_RATE 0.2f      // 1/s: a wrong pose at rest gains priority, so that none starves

/// Radians of error that a moving player is allowed, or a crowd alone would fill the cap.
#define PLAYER_SLACK 0.004f

/// Radians. Each such turn of the camera between scans uses up one more of every block's skips.
#define QUICK_TURN 0.05f

/// The threshold, in radians, for each tick of lookback.
#define LOOKBACK_STEP 0.0008f

typedef struct {
    Vec3 eye, right, up, forward;
    SinCos side, top;  // of the angles to the screen's edges
    uint32_t tick;
    uint32_t skips_used;   // by this scan
    float is_unsaturated;  // 1 or 0: for the final poses of what is at rest
    // A client draws some ticks behind its updates, and blends in each correction meanwhile. So
    // when there is too much to send, what counts is the error of that long ago.
    float lookback;          // s
    const PoseLanes *poses;  // as they were then
} Viewpoint;

typedef struct {
    float age[LANES];  // s from the estimated state to the moment that is compared
    PoseLanes drawn;
    float error[LANES], priority[LANES];
    float priority_per_metre[LANES];  // the priority that a metre of error would have
    int32_t is_busy[LANES];  // is wrong, or may become so while the snapshot does not change
    int32_t is_overdue[LANES];
} BlockScan;

void estimate_create(ClientEstimate *estimate, const NetSnapshot *snapshot) {
    *estimate = (ClientEstimate){0};
    // An aligned allocation would be cleared by hand, and so take up memory for unused slots.
    estimate->memory = memory_allocate(snapshot->block_count + 1, sizeof(EstimateBlock));
    estimate->blocks =
        (EstimateBlock *)((char *)estimate->memory + -(uintptr_t)estimate->memory % 64);
    estimate->statuses = memory_allocate(snapshot->block_count, sizeof(BlockStatus));
    estimate->overdue = memory_allocate(snapshot->block_count, sizeof(Overdue));
    if (snapshot->pieces.members)
        estimate->arms = memory_allocate(snapshot->block_count, sizeof(Vec3Lanes));
}

void estimate_destroy(ClientEstimate *estimate) {
    free(estimate->memory);
    free(estimate->arms);
    free(estimate->statuses);
    free(estimate->overdue);
}

void estimate_set(ClientEstimate *estimate, uint32_t slot, const MotionState *motion,
                  uint32_t tick) {
    EstimateBlock *block = &estimate->blocks[slot / LANES];
    uint32_t lane = slot % LANES;
    lanes_set_motion(&block->motion, lane, motion);
    block->tick[lane] = tick;
    block->uncertainty[lane] = 0;
    if (estimate->arms) lanes_set_vec3(&estimate->arms[slot / LANES], lane, vec3(0, 0, 0));
}

MotionState estimate_motion(const ClientEstimate *estimate, uint32_t slot, uint32_t *tick) {
    const EstimateBlock *block = &estimate->blocks[slot / LANES];
    MotionState motion = lanes_motion(&block->motion, slot % LANES);
    Vec3 arm = lanes_vec3(&estimate->arms[slot / LANES], slot % LANES);
    motion.pose.position =
        vec3_add(motion.pose.position, quat_rotate(motion.pose.orientation, arm));
    *tick = block->tick[slot % LANES];
    return motion;
}

bool estimate_is_sure_of_rest(const ClientEstimate *estimate, uint32_t slot) {
    const EstimateBlock *block = &estimate->blocks[slot / LANES];
    return block->motion.mode[slot % LANES] == MOTION_RESTING
           && block->uncertainty[slot % LANES] == 0;
}

void estimate_inherit(ClientEstimate *estimate, const Handover *handover) {
    uint32_t block = handover->from / LANES, lane = handover->from % LANES, to = handover->to;
    MotionState motion = lanes_motion(&estimate->blocks[block].motion, lane);
    Vec3 arm = vec3_add(lanes_vec3(&estimate->arms[block], lane), handover->offset.position);
    motion.pose.orientation = quat_mul(motion.pose.orientation, handover->offset.orientation);
    estimate_set(estimate, to, &motion, estimate->blocks[block].tick[lane]);
    lanes_set_vec3(&estimate->arms[to / LANES], to % LANES,
                   quat_unrotate(handover->offset.orientation, arm));
    estimate_mark_uncertain(estimate, to);
}

void estimate_mark_uncertain(ClientEstimate *estimate, uint32_t slot) {
    estimate->blocks[slot / LANES].uncertainty[slot % LANES] = UNCERTAIN_ERROR;
    estimate_rescan(estimate, slot);
}

void estimate_promote_slot(ClientEstimate *estimate, uint32_t slot) {
    estimate->overdue[slot / LANES].is_promoted = true;
    estimate_rescan(estimate, slot);
}

void estimate_promote(ClientEstimate *estimate, const NetSnapshot *snapshot, int count) {
    uint32_t block = estimate->next_in_turn;
    for (uint32_t left = snapshot->block_count; left > 0 && count > 0; left--) {
        if (estimate->overdue[block].count > 0) {
            count -= estimate->overdue[block].count;
            estimate_promote_slot(estimate, block * LANES);
        }
        if (++block == snapshot->block_count) block = 0;
    }
    estimate->next_in_turn = block;
}

static inline float ticks_to_seconds(uint32_t ticks) {
    return (float)(int32_t)(ticks & INT32_MAX) * TICK_SECONDS;
}

/// 1 on the screen, and falling off beyond its edges. `direction` is about of unit length, and the
/// thing spreads about it by `spread` radians.
static inline float view_weight(const Viewpoint *view, Vec3 direction, float spread) {
    float depth = vec3_dot(direction, view->forward);
    float beside =
        view->side.cos * fabsf(vec3_dot(direction, view->right)) - view->side.sin * depth;
    float above = view->top.cos * fabsf(vec3_dot(direction, view->up)) - view->top.sin * depth;
    return float_clamp(1 - EDGE_FALL * (float_max(beside, above) - spread), UNSEEN_WEIGHT, 1);
}

/// Rounds down to one of four values in each octave. A new client is sent the nearest bodies
/// first, but in bands of distance, because neighbours are cheaper to send together.
static inline float coarsen(float value) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    bits &= 0xffe00000;
    memcpy(&value, &bits, sizeof bits);
    return value;
}

// The next three loops are apart because the CPU overlaps a batch's blocks only in a short one.

static inline void extrapolate(const EstimateBlock *restrict estimate,
                               const SnapshotBlock *restrict actual,
                               const FlightBlock *restrict flight, const Viewpoint *restrict view,
                               BlockScan *restrict scan) {
    for (uint32_t i = 0; i < LANES; i++) {
        MotionState motion = lanes_motion(&estimate->motion, i);
        Traits traits = {lanes_vec3(&flight->acceleration, i), .drag = flight->drag[i],
                         .horizon = flight->horizon[i],
                         .asymmetry = lanes_vec3(&actual->asymmetry, i)};
        float age = ticks_to_seconds(view->tick - estimate->tick[i]) - view->lookback;
        scan->age[i] = age;
        scan->is_busy[i] = (age < 0) | ((motion.mode >= MOTION_SLIDING) & (age < traits.horizon));
        lanes_set_pose(&scan->drawn, i, motion_pose_after(&motion, &traits, float_max(age, 0)));
    }
}

static inline void swing(const Vec3Lanes *restrict arms, BlockScan *restrict scan) {
    for (uint32_t i = 0; i < LANES; i++) {
        Pose pose = lanes_pose(&scan->drawn, i);
        Vec3 arm = lanes_vec3(arms, i);
        // The orientation is not of unit length.
        float scale = 1 / (quat_dot(pose.orientation, pose.orientation) + 1e-20f);
        arm = vec3_add_scaled(arm, vec3_sub(quat_rotate(pose.orientation, arm), arm), scale);
        lanes_set_vec3(&scan->drawn.position, i, vec3_add(pose.position, arm));
    }
}

static inline void compare(const EstimateBlock *restrict estimate,
                           const SnapshotBlock *restrict actual, const PoseLanes *restrict poses,
                           float scale, BlockScan *restrict scan) {
    for (uint32_t i = 0; i < LANES; i++) {
        float gap =
            scale
            * pose_error(lanes_pose(poses, i), lanes_pose(&scan->drawn, i), actual->radius[i]);
        float counts = (float)((estimate->motion.mode[i] != MOTION_GONE) & (scan->age[i] >= 0));
        float error =
            counts * actual->presence[i] * float_min(gap, MAX_ERROR) + estimate->uncertainty[i];
        scan->error[i] = error > TOLERANCE ? error : 0;
    }
}

/// Only pieces have `weights`, and only their size counts.
static inline void prioritise(const EstimateBlock *restrict estimate,
                              const SnapshotBlock *restrict actual, const PoseLanes *restrict poses,
                              const Viewpoint *restrict view, uint32_t first_slot, bool are_pieces,
                              const float *restrict weights, BlockScan *restrict scan) {
    float is_shot = (float)slot_is_shot(first_slot);
    float kind_weight = slot_is_body(first_slot) ? 1 : NON_BODY_WEIGHT;
    float slack = slot_is_player(first_slot) ? PLAYER_SLACK : 0;
    for (uint32_t i = 0; i < LANES; i++) {
        Vec3 offset = vec3_sub(lanes_vec3(&poses->position, i), view->eye);
        float nearness = 1 / sqrtf(vec3_dot(offset, offset) + 1);
        float spread = are_pieces ? actual->radius[i] * nearness : 0;
        float in_view = view_weight(view, vec3_scale(offset, nearness), spread);
        if (are_pieces) in_view *= weights[i];
        float priority_per_metre = nearness * in_view;

        uint32_t mode = estimate->motion.mode[i];
        float still_for = ticks_to_seconds(view->tick - actual->changed[i]);
        float weight = (1 + AGEING_RATE * still_for) * kind_weight;
        // The client lacks the thing, or still has one that is gone.
        float is_mismatched = fabsf((float)(mode != MOTION_GONE) - actual->presence[i]);
        float mismatch_priority_per_metre =
            is_shot * priority_per_metre + (1 - is_shot) * coarsen(nearness);
        if (are_pieces) mismatch_priority_per_metre *= float_max(weights[i], 1);
        float has_slack = (float)((still_for == 0) & (estimate->uncertainty[i] == 0));
        float seen = float_max(scan->error[i] * nearness - slack * has_slack, 0) * in_view;
        scan->priority[i] = is_mismatched * MAX_ERROR * mismatch_priority_per_metre
                            + (1 - is_mismatched) * seen * weight;
        // While things are missing the threshold soon falls, which is as urgent as a rising error.
        scan->priority_per_metre[i] =
            priority_per_metre * actual->presence[i] + is_mismatched * scan->priority[i];
        scan->error[i] = float_max(scan->error[i], is_mismatched * MAX_ERROR);
        scan->is_busy[i] |= (scan->error[i] > 0) | (still_for < view->lookback);
        int32_t cannot_wait = is_mismatched > is_shot * actual->presence[i];
        float owed = is_mismatched + view->is_unsaturated * scan->error[i];
        scan->is_overdue[i] =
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

/// How many scans a block can miss before even a sudden impact would make it worth sending,
/// rounded up: thanks to the lookback, most impacts are seen coming.
static inline uint32_t skips_for(const BlockScan *scan, float worst, float threshold) {
    float scans = (threshold - worst) / (SUDDEN_ERROR * greatest(scan->priority_per_metre) + 1e-9f);
    int32_t whole = (int32_t)float_min(fabsf(scans) + 1, MAX_SKIPS);
    return (uint32_t)(whole * (worst < threshold));
}

static inline size_t list_due_blocks(ClientEstimate *estimate, const NetSnapshot *snapshot,
                                     uint32_t skips_used, uint32_t *due) {
    BlockStatus *restrict statuses = estimate->statuses;
    const uint32_t *restrict revisions = snapshot->revisions;
    uint32_t blocks = snapshot->block_count;
    uint8_t is_due[MAX_BLOCKS];
    for (uint32_t block = 0; block < blocks; block++) {
        uint32_t skips = statuses[block].skips;
        is_due[block] = (skips < skips_used) & (statuses[block].right_at != revisions[block]);
        statuses[block] =
            (BlockStatus){statuses[block].right_at, skips < skips_used ? 0 : skips - skips_used};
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
static inline size_t examine(const ClientEstimate *estimate, const NetSnapshot *snapshot,
                             const Viewpoint *view, const uint32_t *due, size_t count,
                             BlockScan scans[BATCH]) {
    size_t batch = count < BATCH ? count : BATCH;
    for (size_t n = 0; n < batch; n++) {
        if (n + BATCH < count) {
            prefetch(&snapshot->blocks[due[n + BATCH]], sizeof(SnapshotBlock));
            prefetch(&view->poses[due[n + BATCH]], sizeof(PoseLanes));
        }
        extrapolate(&estimate->blocks[due[n]], &snapshot->blocks[due[n]],
                    &snapshot->flights[flight_index(due[n])], view, &scans[n]);
    }
    for (size_t n = 0; estimate->arms && n < batch; n++) swing(&estimate->arms[due[n]], &scans[n]);
    for (size_t n = 0; n < batch; n++) {
        if (n + BATCH < count)
            prefetch(&estimate->blocks[due[n + BATCH]], sizeof(EstimateBlock) / 2);
        compare(&estimate->blocks[due[n]], &snapshot->blocks[due[n]], &view->poses[due[n]],
                snapshot_is_piece(snapshot, due[n] * LANES) ? PIECE_ERROR_SCALE : 1, &scans[n]);
    }
    for (size_t n = 0; n < batch; n++) {
        if (n + BATCH < count)
            prefetch((char *)&estimate->blocks[due[n + BATCH]] + sizeof(EstimateBlock) / 2,
                     sizeof(EstimateBlock) / 2);
        uint32_t block = due[n], slot = block * LANES;
        // Two copies, so that the bodies' has no test left in it.
        if (snapshot_is_piece(snapshot, slot))
            prioritise(&estimate->blocks[block], &snapshot->blocks[block], &view->poses[block],
                       view, slot, true,
                       &snapshot->pieces.weights[slot - snapshot->pieces.first_slot], &scans[n]);
        else
            prioritise(&estimate->blocks[block], &snapshot->blocks[block], &view->poses[block],
                       view, slot, false, NULL, &scans[n]);
    }
    return batch;
}

static inline void note_overdue(Overdue *overdue, BlockScan *scan) {
    int32_t count = 0;
    for (uint32_t i = 0; i < LANES; i++) count += scan->is_overdue[i];
    for (uint32_t i = 0; overdue->is_promoted && i < LANES; i++)
        if (scan->is_overdue[i]) scan->priority[i] = PROMOTED_PRIORITY;
    *overdue = (Overdue){.count = overdue->is_promoted ? 0 : (uint8_t)count};
}

/// Adds the block's candidates at `out`, and returns the end of them.
static inline Candidate *list_candidates(ClientEstimate *estimate, const NetSnapshot *snapshot,
                                         uint32_t block, const BlockScan *scan, float threshold,
                                         Candidate *out) {
    int32_t is_busy = 0;
    for (uint32_t i = 0; i < LANES; i++) is_busy |= scan->is_busy[i];
    float worst = greatest(scan->priority), least = LEAST_SHARE * threshold;
    estimate->statuses[block] =
        (BlockStatus){is_busy ? 0 : snapshot->revisions[block], skips_for(scan, worst, threshold)};
    if (worst <= least) return out;
    for (uint32_t i = 0; i < LANES; i++) {
        *out = (Candidate){block * LANES + i, scan->error[i], scan->priority[i]};
        out += scan->priority[i] > least;
    }
    return out;
}

FLATTEN static size_t scan_plain(ClientEstimate *estimate, const NetSnapshot *snapshot,
                                 const Viewpoint *view, float threshold, Candidate *out) {
    uint32_t due[MAX_BLOCKS + 1];
    size_t count = list_due_blocks(estimate, snapshot, view->skips_used, due);
    Candidate *end = out;
    for (size_t first = 0; first < count; first += BATCH) {
        BlockScan scans[BATCH];
        size_t batch = examine(estimate, snapshot, view, due + first, count - first, scans);
        for (size_t n = 0; n < batch; n++) {
            note_overdue(&estimate->overdue[due[first + n]], &scans[n]);
            end = list_candidates(estimate, snapshot, due[first + n], &scans[n], threshold, end);
        }
    }
    return (size_t)(end - out);
}

WIDE_VECTORS static size_t scan_wide(ClientEstimate *estimate, const NetSnapshot *snapshot,
                                     const Viewpoint *view, float threshold, Candidate *out) {
    return scan_plain(estimate, snapshot, view, threshold, out);
}

static Viewpoint viewpoint(const NetSnapshot *snapshot, const ClientCamera *camera,
                           float threshold) {
    Quat facing = camera->pose.orientation;
    uint32_t lookback = (uint32_t)float_min(threshold / LOOKBACK_STEP, HISTORY - 1);
    return (Viewpoint){.eye = camera->pose.position,
                       .right = quat_rotate(facing, vec3(1, 0, 0)),
                       .up = quat_rotate(facing, vec3(0, 1, 0)),
                       .forward = quat_rotate(facing, vec3(0, 0, -1)),
                       .side = float_sin_cos((float)camera->lens.half_width * PI / 180),
                       .top = float_sin_cos((float)camera->lens.half_height * PI / 180),
                       .tick = (uint32_t)snapshot->tick,
                       .is_unsaturated = (float)(threshold <= SATURATED_THRESHOLD),
                       .lookback = ticks_to_seconds(lookback),
                       .poses = snapshot->poses[(snapshot->tick + HISTORY - lookback) % HISTORY]};
}

void estimate_scan(ClientEstimate *estimate, const NetSnapshot *snapshot,
                   const ClientCamera *camera, float threshold, Candidates *candidates) {
    Viewpoint view = viewpoint(snapshot, camera, threshold);
    view.skips_used = 1 + (uint32_t)(vec3_distance(view.forward, estimate->forward) / QUICK_TURN);
    estimate->forward = view.forward;
    array_reserve(candidates, (size_t)snapshot->block_count * LANES);
    candidates->count = (has_wide_vectors() ? scan_wide : scan_plain)(estimate, snapshot, &view,
                                                                      threshold, candidates->items);
}
