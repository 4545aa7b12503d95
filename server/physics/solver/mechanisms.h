// Groups the joints of the bodies that are awake into mechanisms: sets of dynamic bodies that
// joints connect. They are kept until a joint changes, or a jointed body sleeps or wakes.
//
// A mechanism's joints are listed breadth first, as in the ordering of Cuthill and McKee (1969), so
// those that share a body lie close together, and its matrix has a narrow band.
#pragma once

#include "server/physics/dynamics/bodies.h"

#define NO_MECHANISM UINT32_MAX

typedef struct {
    JointId id;
    uint32_t reach;    // the place of the last joint that shares a body with it
    bool closes_loop;  // its bodies are connected without it; all that cannot be pushed are one
} MechanismJoint;

typedef struct {
    uint32_t first_joint, joint_count;
    uint32_t first_body, body_count;
    uint32_t next;    // in its island
    uint32_t island;  // an index
    bool has_loop;
    Vec3 free_axes;       // 1 for each of the world's along which no joint holds it, else 0
    uint32_t first_edge;  // among its batch's joint edges

    float load;        // m/s^2: the most on any joint, as a contact's
    float free_swing;  // rad in a substep by which an anchor may swing undamped
    float cost;        // of one direct solution, in multiplications; 0 until it is needed
    Vec3 momentum;     // N s that it will have after this step, if nothing touches it
    bool is_struck;    // an impact is foreseen in its island, or a jerk on one of its joints
    bool is_direct;    // the budget allows that in this step
} Mechanism;

typedef struct {
    ARRAY(Mechanism) list;
    ARRAY(MechanismJoint) joints;  // mechanism by mechanism
    Ids bodies;                    // the same
    Ids last_joint;                // by body: the place of the last of its joints
    Ids body_marks, joint_marks;   // by id: the last build that came to each
    uint32_t mark;
    Ids seeds;                     // the jointed bodies that were awake when they were built
    uint64_t changes;              // and the joints' count of those
    ARRAY(Quat) end_orientations;  // by body: where the solver has turned it
} Mechanisms;

void mechanisms_free(Mechanisms *mechanisms);
void mechanisms_build(Mechanisms *mechanisms, const Bodies *bodies);

/// A mechanism with a move that was cut short makes none in this step, since its joints hold only
/// at the two ends of its bodies' straight moves.
void mechanisms_hold_together(const Mechanisms *mechanisms, Bodies *bodies);

static inline MechanismJoint *mechanism_joints(const Mechanisms *mechanisms,
                                               const Mechanism *mechanism) {
    return &mechanisms->joints.items[mechanism->first_joint];
}

/// The mechanism's joint at that place. It also sends for one further on, since they lie scattered.
static inline Joint *mechanism_joint(const Mechanisms *mechanisms, const Mechanism *mechanism,
                                     Joint *joints, size_t place) {
    enum { AHEAD = 8 };
    const MechanismJoint *listed = &mechanism_joints(mechanisms, mechanism)[place];
    if (mechanism->first_joint + place + AHEAD < mechanisms->joints.count)
        joint_prefetch(&joints[listed[AHEAD].id]);
    return &joints[listed->id];
}

static inline const BodyId *mechanism_bodies(const Mechanisms *mechanisms,
                                             const Mechanism *mechanism) {
    return &mechanisms->bodies.items[mechanism->first_body];
}
