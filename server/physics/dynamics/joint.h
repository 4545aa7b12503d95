// A joint, as it is kept between steps.
//
// It fixes an anchor and a frame to each body. The frames' first axis is the joint's axis, and the
// two frames agree at position zero. Each thing that it forbids or resists is one scalar
// constraint, a row, and has a slot here for its force.
#pragma once

#include "server/physics/dynamics/body.h"

typedef uint32_t JointId;

/// The public kinds, and one that holds a body's locked axes to the world.
enum { LOCK_JOINT = TP_JOINT_KIND_COUNT, JOINT_KIND_COUNT };

typedef enum {
    // Equalities: three that keep the anchors together, and three that keep the frames aligned.
    LINEAR_SLOT = 0,
    ANGULAR_SLOT = 3,
    // These act on the joint's position.
    SPRING_SLOT = 6,
    MOTOR_SLOT,
    FRICTION_SLOT,
    LIMIT_SLOT,
    CONE_SLOT,
    SLOT_COUNT,
} JointSlot;

enum { MAX_JOINT_ROWS = 9 };  // a hinge or a slider with everything

/// Stands for an infinite limit or strength, and still has a finite square.
#define UNLIMITED 1e15f

/// Like a Body, it is in rows of four floats. Anchors and frames are in the bodies' principal axes.
typedef struct {
    alignas(64) Vec3 anchor_a;
    float low;
    Vec3 anchor_b;
    float high;
    Quat frame_a, frame_b;
    float cone, target, stiffness, damping;  // a rod's or a spring's length is its target
    float motor_speed, motor_limit, is_servo, friction;
    float break_force, break_torque;
    float angle, turns;  // of a hinge when it was last solved: from -pi to pi, and whole ones

    // What the last step found.
    float force[12];  // by slot, at its end: N or N m
    Vec3 mean_force;
    float work;  // J, by its motor
    Vec3 mean_torque;
    float is_intact;  // 1, or 0 once it has broken

    float leverage;  // 1/(kg m): the larger of its two arms over the inertia across it
    BodyId body[2];
    BodyId member[2];  // the bodies that it was made for; `body` has their carriers, if any
    uint32_t next[2], previous[2];  // links in each body's list
    uint64_t user_data;
    uint32_t generation;
    uint16_t slots;  // a bit for each that is in use; none for a joint that was removed
    uint8_t kind;
    bool collide;

    // As its mechanism has them in this step.
    bool is_direct;
    float free_swing;
} Joint;

static_assert(sizeof(Joint) == 256, "a joint is four cache lines");
ASSERT_ROW(Joint, anchor_a, low);
ASSERT_ROW(Joint, anchor_b, high);
ASSERT_IN_ROW(Joint, cone, damping, 3);
ASSERT_IN_ROW(Joint, motor_speed, friction, 3);
ASSERT_IN_ROW(Joint, break_force, turns, 3);
ASSERT_ROW(Joint, mean_force, work);
ASSERT_ROW(Joint, mean_torque, is_intact);

static inline void joint_prefetch(const Joint *joint) {
    for (size_t line = 0; line < sizeof *joint; line += 64)
        __builtin_prefetch((const char *)joint + line);
}

static inline bool joint_kind_has_length(unsigned kind) {
    return kind == TP_JOINT_ROD || kind == TP_JOINT_ROPE || kind == TP_JOINT_SPRING;
}

/// Whether its anchors may move against each other.
static inline bool joint_kind_slides(unsigned kind) {
    return kind != TP_JOINT_BALL && kind != TP_JOINT_HINGE && kind != TP_JOINT_WELD;
}

static inline bool joint_kind_has_motor(unsigned kind) {
    return kind == TP_JOINT_HINGE || kind == TP_JOINT_SLIDER;
}

/// Whether that slot's row is a torque.
static inline bool joint_slot_is_angular(unsigned kind, int slot) {
    return slot >= SPRING_SLOT ? kind == TP_JOINT_BALL || kind == TP_JOINT_HINGE
                               : slot >= ANGULAR_SLOT;
}

/// A joint with its bodies as they are, in world axes.
typedef struct {
    Vec3 arm_a, arm_b;  // from the centres of mass to the anchors
    Vec3 apart;         // from A's anchor to B's
    Quat frame_a, frame_b;
    Vec3 axis;           // A's, or along `apart` for a kind that has a length
    float angle, turns;  // of twist
    float swing;         // rad between the two frames' axes
    float position, speed;
} JointPose;

JointPose joint_pose(const Joint *joint, const Body *bodies);

/// Fills in a joint from a definition that has been checked.
Joint joint_from_def(const tp_joint_def *def, const Body *bodies, BodyId a, BodyId b);

/// Holds the body's `axes`, which are TP_LOCK_ bits, where it now is.
Joint joint_lock(const Body *bodies, BodyId id, unsigned axes);

/// Keeps the joint where it is, now that the centre of the body on `side` has moved by `shift`
/// within that body, and its principal axes have turned from `old_axes`. Both are in world axes.
void joint_follow_centre(Joint *joint, const Body *bodies, unsigned side, Quat old_axes,
                         Vec3 shift);

/// Takes the limits, the drive and the strength.
void joint_tune(Joint *joint, const tp_joint_def *def);

/// J.
double joint_spring_energy(const Joint *joint, const Body *bodies);
