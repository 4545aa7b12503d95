// The latest states of one slot, and the smooth path through them.
#pragma once

#include "client/session/view.h"
#include "common/protocol/limits.h"
#include "common/protocol/motion.h"

/// A body that a piece carries has the piece's motion, but for its own orientation. So it goes
/// round the piece's pivot, and all the members' paths are one rigid motion.
typedef struct {
    MotionState motion;
    int64_t tick;
    float headroom;   // ticks by which the view was still short of `tick` when this arrived
    bool is_late;     // it came after the server was told that it had not
    bool is_final;    // at rest, and coded as finely as can be
    uint8_t bonding;  // a Bonding
    // Zero unless it is carried.
    uint8_t scale;  // the piece's
    Vec3 arm;       // from the pivot to the body's centre, in the body's axes
} ReceivedState;

/// Of the body's centre, at the state's own tick.
Pose received_pose(const ReceivedState *state);

/// All zeroes is an empty track.
typedef struct {
    uint32_t count, newest;
    Traits traits;
    ReceivedState states[KEPT_STATES];  // a ring, in order of tick
} Track;

/// The state that is `age` places before the newest; `age` is below the track's count.
static inline const ReceivedState *track_state(const Track *track, uint32_t age) {
    return &track->states[(track->newest + KEPT_STATES - age) % KEPT_STATES];
}

/// States may come in any order. The track keeps the newest.
void track_add(Track *track, const ReceivedState *state);

/// The newest state from `tick` or before, or NULL.
const ReceivedState *track_state_by(const Track *track, int64_t tick);

/// The same, of those that were not late: the one that the server codes a delta against.
const ReceivedState *track_baseline(const Track *track, int64_t baseline_tick);

typedef struct {
    double tick;
    double lead;         // ticks by which `tick` is ahead of the view
    int64_t first_tick;  // older states are those of the slot's last occupant
    bool appears_early;  // whether to show the first state before its tick, rather than nothing
} Sampling;

/// Returns false when the thing is not to be seen. The pose is continuous in time, even as states
/// arrive, and does not depend on when or how often the track is sampled.
bool track_sample(const Track *track, Sampling sampling, Pose *pose);

/// The same, with the bonding of the newest state that has a part in the pose.
bool track_sample_body(const Track *track, Sampling sampling, Pose *pose, Bonding *bonding);

/// Whether the path has reached its newest state by `tick`, and that is a final one.
bool track_is_settled(const Track *track, double tick);
