// A client's copy of the server's slots.
#pragma once

#include "client/session/known_pieces.h"
#include "client/session/shape_receiver.h"
#include "client/session/track.h"
#include "common/base/array.h"
#include "common/protocol/messages.h"

typedef struct {
    bool is_known;
    ShapeDesc desc;
} KnownBody;

/// What tells the newest occupant of a prop's slot from the earlier ones.
typedef struct {
    int64_t first_tick;     // of its shape
    int64_t introduced_at;  // most lately
} KnownProp;

/// The newest occupant of a shot's slot.
typedef struct {
    bool is_known, is_own;
    ShotType type;
    int64_t birth_tick;
    int64_t removal_tick;  // or INT64_MAX; a frame then need not read thousands of spent tracks
} KnownShot;

typedef struct {
    bool is_heard_of, is_described;
    JointNews news;
    int64_t heard_at;  // the tick of that news
    // It is whole from the first tick until the second. They are INT64_MIN for a joint that has
    // always been whole, and INT64_MAX for one that still is.
    int64_t whole_from, whole_until;
    JointDesc desc;
} KnownJoint;

typedef struct {
    WorldInfo world;
    Track *tracks;             // by slot
    KnownShot *shots;          // by slot - FIRST_SHOT_SLOT
    KnownBody *bodies;         // by slot - FIRST_BODY_SLOT
    KnownProp *props;          // the same, less the scene's body count
    uint32_t body_end;         // no body or prop has this id or a higher one
    ARRAY(KnownJoint) joints;  // by id, as far as the highest that was heard of
    KnownPieces pieces;
    ShapeTable shapes;
    ShapeReceiver shape_receiver;
} Replica;

/// Forgets all but the shapes that the welcome keeps. The replica may be all zeroes.
void replica_begin_world(Replica *replica, const Welcome *welcome);

/// Accepts all zeroes.
void replica_destroy(Replica *replica);

/// Applies all of an update, which is of `tick` and came when the view was at `view_tick`. Applies
/// none of it, and returns false, if it names a slot, a body or a baseline that is not here, or
/// has shapes from beyond the window.
bool replica_apply(Replica *replica, const Update *update, int64_t tick, double view_tick,
                   bool is_late);

/// Returns false for a body that is not to be seen at `tick`.
bool replica_body_at(const Replica *replica, uint32_t id, double tick, Pose *pose,
                     Bonding *bonding);

static inline bool replica_shot_is_removed(const Replica *replica, uint32_t slot, double tick) {
    return tick >= (double)replica->shots[slot - FIRST_SHOT_SLOT].removal_tick;
}

/// As replica_body_at. `lead` is how far `tick` is ahead of the view.
bool replica_shot_at(const Replica *replica, uint32_t slot, double tick, double lead,
                     Vec3 *position);
