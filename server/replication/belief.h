// What one client will draw once all that was sent has reached it, and how wrong that would look.
#pragma once

#include "common/protocol/messages.h"
#include "server/replication/mirror.h"

typedef struct {
    MotionLanes motion;
    uint32_t tick[LANES];  // its low bits
    float doubt[LANES];    // m of error, added for a state that the client may hold instead
} BeliefBlock;

typedef struct {
    uint32_t right_at;  // the revision of the mirror's block at which nothing was owed, or would be
    uint32_t rest;      // scans to sit out
} BlockStatus;

/// A block's overdue slots, whose errors will not grow and so might never earn enough priority: a
/// missing body or player, a removal, and whatever is still wrong after OVERDUE_TICKS at rest.
/// On a strained stream, a wrong pose alone does not count.
typedef struct {
    uint8_t count;  // at the last scan
    bool is_promoted;
} Overdue;

enum { OVERDUE_TICKS = TICKS_PER_SECOND };

/// Radians. A stream with a higher threshold is strained: errors of a few pixels go unsent.
#define STRAINED_THRESHOLD 0.002f

/// Above that of any error.
#define PROMOTED_PRIORITY 1e6f

typedef struct {
    void *memory;
    BeliefBlock *blocks;  // in it, each on whole cache lines
    BlockStatus *statuses;
    Overdue *overdue;       // by block
    uint32_t next_in_turn;  // the block at which promotion goes on
    Vec3 forward;           // of the camera, at the last scan
} Belief;

typedef struct {
    Pose camera;
    Lens lens;
} Sight;

/// A slot that the client draws wrongly.
typedef struct {
    uint32_t slot;
    float error;     // m
    float priority;  // about the angle that the error takes up in the view, in radians
} Candidate;

typedef ARRAY(Candidate) Candidates;

/// In metres. `drawn` need not have a unit orientation.
static inline float pose_error(Pose truth, Pose drawn, float reach) {
    Quat turn = quat_mul(truth.orientation, quat_conjugate(drawn.orientation));
    float sine_squared = turn.x * turn.x + turn.y * turn.y + turn.z * turn.z;
    float angle = 2 * sqrtf(sine_squared / (sine_squared + turn.w * turn.w + 1e-20f));
    return vec3_distance(truth.position, drawn.position)
           + 1.2f * reach * angle;  // `reach` rounds down
}

/// At first the client has nothing.
void belief_create(Belief *belief, const Mirror *mirror);
void belief_destroy(Belief *belief);

void belief_set(Belief *belief, uint32_t slot, const MotionState *motion, uint32_t tick);

/// The client may hold something other than what is believed, so the slot is owed an update even
/// if it looks right. The next belief_set ends the doubt.
void belief_doubt(Belief *belief, uint32_t slot);

/// Has the next scan give PROMOTED_PRIORITY to about `count` overdue slots. They take turns.
void belief_promote(Belief *belief, const Mirror *mirror, int count);

/// Replaces `candidates`, in order of slot. `threshold` is the priority that it has lately taken to
/// be sent: slots far below it are left out, and are looked at less often.
void belief_scan(Belief *belief, const Mirror *mirror, const Sight *sight, float threshold,
                 Candidates *candidates);
