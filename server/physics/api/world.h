// The world's state, which only this folder sees. Each phase of the step is handed the parts that
// it needs.
#pragma once

#include "server/physics/api/contact_ends.h"
#include "server/physics/bonds/masonry.h"
#include "server/physics/collision/broad_phase.h"
#include "server/physics/collision/continuous.h"
#include "server/physics/collision/narrow_phase.h"
#include "server/physics/collision/pairs.h"
#include "server/physics/collision/sensors.h"
#include "server/physics/convert.h"
#include "server/physics/dynamics/forces.h"
#include "server/physics/solver/budget.h"
#include "server/physics/solver/islands.h"
#include "server/physics/solver/late_impacts.h"
#include "server/physics/solver/pose_update.h"
#include "server/physics/solver/solver.h"

struct tp_world {
    // These have a part for each thread, on cache lines of its own.
    BroadPhase broad_phase;
    Solver solver;
    Continuous continuous;
    NarrowPhase narrow_phase;
    Masonry masonry;

    Step step;
    Bodies bodies;
    AppliedForces forces;
    Pairs pairs;
    Islands islands;
    Budget budget;
    LateImpacts late;
    PoseUpdate pose_update;
    Ids blasted;  // scratch

    ContactEvents contact_events;
    ContactEnds contact_ends;
    SensorEvents sensor_events;
    ARRAY(tp_body_state) lost_bodies;
    ARRAY(tp_joint_state) broken_joints;
    double motor_work;  // J
    uint64_t counters[TP_COUNTER_COUNT];
    double removed_energy;  // J
    uint64_t phase_time[TP_PHASE_COUNT];

    struct {
        ARRAY(uint8_t) seen;
        int64_t credit;  // bodies stepped since it last ran
    } validator;
};

static inline WorldParts world_parts(tp_world *world) {
    return (WorldParts){&world->step, &world->bodies, &world->pairs, &world->broad_phase,
                        &world->solver};
}

/// Removes any bonds that the body has.
void world_set_loose(tp_world *world, BodyId id);

/// With the mass and the inertia that it has of its own, even if it is anchored.
Body world_unanchored(const tp_world *world, BodyId id);

tp_body_state world_body_state(const tp_world *world, BodyId id);
double world_body_energy(const tp_world *world, BodyId id);
void world_remove(tp_world *world, BodyId id);

/// For a body whose pose or shape was changed between steps: renews its bounds and its contacts,
/// and wakes it with what it touches.
void world_note_placed(tp_world *world, BodyId id);

/// `point` is in world axes. Pushes that belong together end with world_end_pushes, and a bonded
/// body takes its own only then.
void world_push(tp_world *world, BodyId id, Vec3 impulse, Vec3 point);
void world_end_pushes(tp_world *world);

/// Returns NO_JOINT when the world is full.
JointId world_add_joint(tp_world *world, const Joint *joint);
void world_remove_joint(tp_world *world, JointId id);
tp_joint_state world_joint_state(const tp_world *world, JointId id);
