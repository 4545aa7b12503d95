// The state of every joint at the present tick, gathered once for all clients.
#pragma once

#include "common/protocol/joint.h"
#include "server/game/tick_result.h"

typedef ARRAY(JointId) JointIds;

typedef struct {
    JointEntry entry;     // but for its age
    uint64_t changed_at;  // the snapshot's tick
} SnapshotJoint;

/// Sets of joints have a bit for each, in words of this many.
enum { JOINT_WORD_BITS = 64 };

typedef struct {
    SnapshotJoint *items;  // by id
    uint32_t count, word_count;
    uint64_t *whole;   // a set
    JointIds changed;  // at this tick
} JointSnapshot;

/// The game has at most MAX_JOINTS.
void joint_snapshot_create(JointSnapshot *joints, const Game *game, uint64_t tick);
void joint_snapshot_destroy(JointSnapshot *joints);

/// Call it once for every `tick` of the host's clock.
void joint_snapshot_update(JointSnapshot *joints, const TickResult *tick_result, uint64_t tick);

JointEntry joint_snapshot_entry(const JointSnapshot *joints, JointId id, uint64_t tick);

/// Whether a hinge or a slider of the scene's joins a movable body to something fixed, as it does a
/// wheel or a lift.
bool joints_mount_body(const Game *game, EntityId body);
