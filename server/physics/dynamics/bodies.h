// The set of a world's bodies: their ids and flags, and which of them are awake.
#pragma once

#include "server/physics/arrays.h"
#include "server/physics/dynamics/joints.h"
#include "server/physics/dynamics/pair_set.h"

/// Kept apart from the bodies, because passes over the pairs read nothing else.
typedef uint32_t BodyFlags;

/// A body has one of these among its flags, until it is removed. Only a dynamic body has a mass,
/// belongs to an island, and has a row in the solver.
typedef enum {
    MOTION_STATIC = 2,       // never moves
    MOTION_KINEMATIC = 256,  // moves as it is told
    MOTION_DYNAMIC = 512,    // moves as it is pushed
} MotionType;

enum {
    BODY_AWAKE = 1,
    BODY_GONE = 4,        // removed; its id is free or soon will be
    BODY_NEW_BOUNDS = 8,  // its bounds changed since its pairs were last checked
    BODY_FAST = 16,       // moves far enough in this step to get deep into something
    BODY_DEFLECTED = 32,  // does not follow the path that its pairs were swept along
    BODY_WEIGHTLESS = 64,
    BODY_REORIENTED = 128,  // a late impact has replaced its orientation
    BODY_JOINTED = 32768,   // has a joint or a lock
    BODY_FORCED = 1024,     // has a force or a torque
    BODY_STRUCK = 2048,     // an impact has changed its path, at its `deflected_at`
    BODY_SENSOR = 4096,
    BODY_REVISITED = 8192,  // its pairs are to be looked at again
    BODY_FILTERED = 16384,  // has a filter other than the default
    BODY_BONDED = 65536,    // is a member of a piece, and is static if that is anchored
    BODY_CARRIER = 131072,  // stands for a free piece in the solver; it has no handle and no bounds
    BODY_HELD = 262144,     // waits out this step at a late impact
    BODY_CRUSHED = 524288,  // is or has been in `crushed`
};

/// What a step seldom reads.
typedef struct {
    tp_filter filter;
    float rolling_resistance;
    float mortar;    // Pa
    bool is_placed;  // it has been given a pose since the last step
} BodyExtra;

/// What a body has as a member of a piece. A carrier has only `next`, which is its first member.
typedef struct {
    BodyId carrier;  // GROUND if the piece is anchored
    BodyId next;     // GROUND after the last
    uint32_t piece;
    uint32_t node;   // scratch: its place in the piece
    Transform pose;  // in its carrier's axes

    float inverse_mass;  // its own, which it keeps here while it is static
    Vec3 inverse_inertia;

    // N and N m that its whole bonds can bear: all together, and the weakest.
    float capacity, bending_capacity, least_capacity, least_bending_capacity;
    Vec3 shift, turn;  // how far its bonds last gave, in its own axes and to an arbitrary scale
} Member;

typedef struct {
    Body *items;  // by id; with the next two, an ARRAY
    size_t count, capacity;
    ARRAY(BodyFlags) flags;   // by id
    ARRAY(BodyExtra) extras;  // by id
    ARRAY(Member) members;    // by id, as far as the last that has been in a piece
    Shapes shapes;
    Joints joints;
    PairSet crushed;    // pairs that pass through each other for now, as bonds/crushing.h describes
    size_t live_count;  // neither removed, a carrier nor the ground
    Ids free_ids;
    Ids retired_ids;  // free once the next step has dropped their pairs

    Ids awake;           // dynamic ones but members; may hold removed bodies between steps
    size_t still_awake;  // how many of those, from the first, the last step moved
    Ids kinematic;       // with the next, the same for kinematic ones
    size_t still_kinematic;
    Ids carried;      // the members that the last step moved
    Ids fell_asleep;  // in the last step, with the static ones that were placed before it
    Ids placed;       // those with `is_placed`, and any that have been removed since
} Bodies;

static inline bool bodies_is_dynamic(const Bodies *bodies, BodyId id) {
    return bodies->flags.items[id] & MOTION_DYNAMIC;
}

static inline bool bodies_is_bonded(const Bodies *bodies, BodyId id) {
    return bodies->flags.items[id] & BODY_BONDED;
}

/// Whether it is dynamic, or would be but for its bonds.
static inline bool bodies_has_mass(const Bodies *bodies, BodyId id) {
    return bodies->flags.items[id] & (MOTION_DYNAMIC | BODY_BONDED);
}

/// Whether it is a member of a free piece.
static inline bool bodies_is_carried(const Bodies *bodies, BodyId id) {
    const BodyFlags both = MOTION_DYNAMIC | BODY_BONDED;
    return (bodies->flags.items[id] & both) == both;
}

/// The body that the solver moves for it: its carrier, or itself.
static inline BodyId bodies_mover(const Bodies *bodies, BodyId id) {
    return bodies_is_carried(bodies, id) ? bodies->members.items[id].carrier : id;
}

/// Gives a member its share of its carrier's velocities.
static inline void bodies_take_velocity(Bodies *bodies, BodyId id) {
    const Body *carrier = &bodies->items[bodies->members.items[id].carrier];
    Body *body = &bodies->items[id];
    body->velocity = body_velocity_at(carrier, body_apart(carrier, body));
    body->angular_velocity = carrier->angular_velocity;
    body->midpoint_delta = carrier->midpoint_delta;
}

/// Whether it is kinematic and awake.
static inline bool bodies_is_driven(const Bodies *bodies, BodyId id) {
    const BodyFlags both = MOTION_KINEMATIC | BODY_AWAKE;
    return (bodies->flags.items[id] & both) == both;
}

static inline bool bodies_is_asleep(const Bodies *bodies, BodyId id) {
    return (bodies->flags.items[id] & (MOTION_DYNAMIC | BODY_AWAKE)) == MOTION_DYNAMIC;
}

static inline const Shape *bodies_shape(const Bodies *bodies, BodyId id) {
    return shapes_get(&bodies->shapes, bodies->items[id].shape);
}

void bodies_init(Bodies *bodies, const Body *ground);
void bodies_free(Bodies *bodies);

/// Returns GROUND when the set is full. There is always room for a carrier.
BodyId bodies_add(Bodies *bodies, const Body *body, const Shape *shape, BodyFlags flags);

/// The body must have been woken, and have left the broad phase.
void bodies_remove(Bodies *bodies, BodyId id);

/// Call it once no pair names a removed body.
void bodies_free_retired_ids(Bodies *bodies);

/// Drops from `awake` the bodies that have fallen asleep or been removed.
void bodies_tidy_awake(Bodies *bodies);

/// The same for those that have become members.
void bodies_drop_bonded_from_awake(Bodies *bodies);

/// Empties `placed`, and adds its static bodies to `fell_asleep`, so that they count as moved.
void bodies_report_placed(Bodies *bodies);

/// Null for the ground.
tp_body bodies_handle(const Bodies *bodies, BodyId id);

/// GROUND for a handle that is null or stale.
BodyId bodies_find(const Bodies *bodies, tp_body handle);
