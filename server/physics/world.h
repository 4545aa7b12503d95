// The world's state. Each phase of the step keeps its own part, declared in its header.
#pragma once

#include "server/physics/backstop.h"
#include "server/physics/broad_phase.h"
#include "server/physics/budget.h"
#include "server/physics/islands.h"
#include "server/physics/kernels.h"
#include "server/physics/late_impacts.h"
#include "server/physics/motion.h"
#include "server/physics/narrow_phase.h"
#include "server/physics/pairs.h"
#include "server/physics/pool.h"
#include "server/physics/solver.h"

struct tp_world {
    // These have a part for each thread, on cache lines of its own.
    BroadPhase broad_phase;
    Solver solver;
    Backstop backstop;

    tp_world_def def;
    const Kernels *kernels;
    Pool *pool;

    ARRAY(Body) bodies;
    ARRAY(BodyFlags) flags;
    size_t body_count;
    Ids free_ids;
    Ids retired_ids;  // free once the next step has dropped their pairs

    Ids awake;           // may hold removed bodies between steps
    size_t still_awake;  // how many of those, from the first, the last step moved
    Ids fell_asleep;     // in the last step

    Pairs pairs;
    NarrowPhase narrow_phase;
    Islands islands;
    Budget budget;
    LateImpacts late;
    Motion motion;

    ARRAY(tp_contact_event) contact_events;
    ARRAY(tp_body_state) lost_bodies;
    uint64_t counters[TP_COUNTER_COUNT];
    double removed_energy;  // J
    uint64_t phase_time[TP_PHASE_COUNT];
};

static inline Vec3 vec3_from_public(tp_vec3 v) {
    return vec3(v.x, v.y, v.z);
}
static inline tp_vec3 vec3_to_public(Vec3 v) {
    return (tp_vec3){v.x, v.y, v.z};
}

static inline Quat quat_from_public(tp_quat q) {
    return (Quat){q.x, q.y, q.z, q.w};
}

static inline const BodyId *island_bodies(const tp_world *world, const Island *island) {
    return &world->islands.bodies.items[island->first_body];
}

static inline const Contact *island_contact(const tp_world *world, const Island *island, size_t i) {
    uint32_t index = world->islands.contacts.items[island->first_contact + i];
    return &world->narrow_phase.contacts.items[index];
}

/// Null for the ground.
tp_body world_handle(const tp_world *world, BodyId id);

/// GROUND for a handle that is null or stale.
BodyId world_find(const tp_world *world, tp_body handle);

/// Wakes the body, and whatever touches it even if it is static.
void world_wake_around(tp_world *world, BodyId id);

tp_body_state world_body_state(const tp_world *world, BodyId id);
double world_body_energy(const tp_world *world, BodyId id);
void world_remove(tp_world *world, BodyId id);

/// Call it once no pair names a removed body.
void world_free_retired_ids(tp_world *world);

/// `point` is in world axes. Leaves the tree to be refitted.
void world_push(tp_world *world, BodyId id, Vec3 impulse, Vec3 point);
