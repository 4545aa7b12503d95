// The server's estimate of what one client will draw once all that was sent has reached it. A scan
// compares that with the snapshot, and gives each error a priority by how it looks to the client.
#pragma once

#include "server/replication/snapshot.h"

typedef struct {
    MotionLanes motion;
    uint32_t tick[LANES];      // its low bits
    float uncertainty[LANES];  // m of error, added for a state that the client may hold instead
} EstimateBlock;

typedef struct {
    uint32_t right_at;  // the snapshot block's revision at which nothing was or would go wrong
    uint32_t skips;     // scans to leave the block out of
} BlockStatus;

/// A block's overdue slots, whose errors will not grow and so might never earn enough priority: a
/// missing body or player, a removal, and whatever is still wrong after OVERDUE_TICKS at rest. On a
/// saturated link, a wrong pose alone does not count.
typedef struct {
    uint8_t count;  // at the last scan
    bool is_promoted;
} Overdue;

enum { OVERDUE_TICKS = TICKS_PER_SECOND };

/// Radians. With a higher threshold the link is saturated: errors of a few pixels go unsent.
#define SATURATED_THRESHOLD 0.0025f

/// Above that of any error.
#define PROMOTED_PRIORITY 1e6f

typedef struct {
    void *memory;
    EstimateBlock *blocks;  // in it, each on whole cache lines
    // By block; NULL in a world with no bonds. Until it is sent, what has parted from a piece is
    // drawn going round that piece's pivot, at the end of this arm in its own axes.
    Vec3Lanes *arms;
    BlockStatus *statuses;
    Overdue *overdue;       // by block
    uint32_t next_in_turn;  // the block at which promotion goes on
    Vec3 forward;           // of the camera, at the last scan
} ClientEstimate;

typedef struct {
    Pose pose;
    Lens lens;
} ClientCamera;

/// A slot that the client draws wrongly.
typedef struct {
    uint32_t slot;
    float error;     // m
    float priority;  // about the angle that the error takes up in the view, in radians
} Candidate;

typedef ARRAY(Candidate) Candidates;

/// How many are no pieces. They rise by slot.
static inline size_t candidates_before_pieces(const Candidates *candidates,
                                              const NetSnapshot *snapshot) {
    size_t count = candidates->count;
    while (count > 0 && snapshot_is_piece(snapshot, candidates->items[count - 1].slot)) count--;
    return count;
}

/// In metres. `drawn` need not have a unit orientation.
static inline float pose_error(Pose actual, Pose drawn, float radius) {
    Quat turn = quat_mul(actual.orientation, quat_conjugate(drawn.orientation));
    float sine_squared = turn.x * turn.x + turn.y * turn.y + turn.z * turn.z;
    float angle = 2 * sqrtf(sine_squared / (sine_squared + turn.w * turn.w + 1e-20f));
    return vec3_distance(actual.position, drawn.position) + RADIUS_MARGIN * radius * angle;
}

/// At first the client has nothing.
void estimate_create(ClientEstimate *estimate, const NetSnapshot *snapshot);
void estimate_destroy(ClientEstimate *estimate);

void estimate_set(ClientEstimate *estimate, uint32_t slot, const MotionState *motion,
                  uint32_t tick);

static inline bool estimate_has(const ClientEstimate *estimate, uint32_t slot) {
    return estimate->blocks[slot / LANES].motion.mode[slot % LANES] != MOTION_GONE;
}

/// The slot's estimate with no arm: in the same place at its `tick`, but going straight on.
MotionState estimate_motion(const ClientEstimate *estimate, uint32_t slot, uint32_t *tick);

bool estimate_is_sure_of_rest(const ClientEstimate *estimate, uint32_t slot);

/// The client goes on drawing the second slot as a part of the first. It is left uncertain, since
/// what was last sent of the first may yet be lost.
void estimate_inherit(ClientEstimate *estimate, const Handover *handover);

/// Has the next scan look at the slot, even if the snapshot has not changed.
static inline void estimate_rescan(ClientEstimate *estimate, uint32_t slot) {
    estimate->statuses[slot / LANES] = (BlockStatus){0};
}

/// The client may hold something other than the estimate, so the slot is owed an update even
/// if it looks right. The next estimate_set ends that.
void estimate_mark_uncertain(ClientEstimate *estimate, uint32_t slot);

/// Has the next scan give PROMOTED_PRIORITY to about `count` overdue slots. They take turns.
void estimate_promote(ClientEstimate *estimate, const NetSnapshot *snapshot, int count);

/// The same for one overdue slot, out of turn, and any others of its block.
void estimate_promote_slot(ClientEstimate *estimate, uint32_t slot);

/// Replaces `candidates`, in order of slot. `threshold` is the priority that it has lately taken to
/// be sent: slots far below it are left out, and are looked at less often.
void estimate_scan(ClientEstimate *estimate, const NetSnapshot *snapshot,
                   const ClientCamera *camera, float threshold, Candidates *candidates);
