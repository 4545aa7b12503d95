// Joints between bodies, or between a body and the world.
#ifndef TOPPLE_JOINTS_H
#define TOPPLE_JOINTS_H

#include <topple/bodies.h>

#ifdef __cplusplus
extern "C" {
#endif

/// A handle, as tp_body is. It also goes stale when the joint breaks, or a body of it is removed.
typedef struct {
    uint32_t index;  // below TP_MAX_JOINTS; reused after a removal
    uint32_t generation;
} tp_joint;

typedef enum {
    TP_JOINT_BALL,    // keeps the anchors together
    TP_JOINT_HINGE,   // the same, and turns only about its axis
    TP_JOINT_SLIDER,  // moves only along its axis, and does not turn
    TP_JOINT_WELD,    // allows no motion
    TP_JOINT_ROD,     // keeps the anchors `length` apart
    TP_JOINT_ROPE,    // keeps them at most that far apart
    TP_JOINT_SPRING,  // pulls or pushes them towards it, by Hooke's law
    TP_JOINT_KIND_COUNT
} tp_joint_kind;

/// "ball", "hinge" and so on.
const char *tp_joint_kind_name(tp_joint_kind kind);

/// Drives a hinge or a slider.
typedef struct {
    float speed;    // that it tries for; for a servo, the most
    float limit;    // the most torque or force that it has; 0 for no motor
    bool is_servo;  // goes to the joint's `target`, and holds it
} tp_motor;

/// Start from one of the functions below, and change what differs. Points and axes are in the
/// world, with the bodies as they are when it is added. The fields that its kind does not use are
/// ignored.
///
/// A joint's position is that of `b` against `a`: a hinge's angle or a ball's twist, anticlockwise
/// about the axis; a slider's travel along it; or the distance between the anchors. A ball that has
/// swung by half a turn has no definite twist, so give one with limits a cone too.
typedef struct {
    tp_joint_kind kind;
    tp_body a, b;                // `a` is null for the world
    tp_vec3 anchor_a, anchor_b;  // fixed to each
    tp_vec3 axis;                // fixed to `a`; of any length but zero

    // For a joint that does not begin at position zero.
    tp_quat turned;  // how far `b` has turned against `a` already, in world axes
    int32_t turns;   // a hinge's whole turns, on top of that

    float low, high;  // limits of a hinge's, a slider's or a ball's position; may be infinite
    float cone;       // the most that a ball's axis may swing; from pi up, any amount
    float length;     // of a rod, a rope or a spring

    tp_motor motor;
    float friction;            // N m or N, of a hinge or a slider
    float stiffness, damping;  // of a spring; or of a hinge or a slider, towards `target`
    float target;

    float break_force, break_torque;  // it breaks if a step's mean passes one; may be infinite
    bool collide;                     // whether its two bodies still collide with each other
    uint64_t user_data;
    uint32_t reserved[16];
} tp_joint_def;

/// These fill in a joint that has no limits, motor or friction, never breaks, and whose bodies do
/// not collide. A ball's axis is +Y. A `length` is the distance between the anchors.
tp_joint_def tp_ball(tp_body a, tp_body b, tp_vec3 anchor);
tp_joint_def tp_hinge(tp_body a, tp_body b, tp_vec3 anchor, tp_vec3 axis);
tp_joint_def tp_slider(tp_body a, tp_body b, tp_vec3 anchor, tp_vec3 axis);
tp_joint_def tp_weld(tp_body a, tp_body b, tp_vec3 anchor);
tp_joint_def tp_rod(tp_body a, tp_body b, tp_vec3 anchor_a, tp_vec3 anchor_b);
tp_joint_def tp_rope(tp_body a, tp_body b, tp_vec3 anchor_a, tp_vec3 anchor_b);
tp_joint_def tp_spring(tp_body a, tp_body b, tp_vec3 anchor_a, tp_vec3 anchor_b, float stiffness);

/// Names the first field that is out of range. It does not look at the bodies.
tp_problem tp_joint_def_check(const tp_joint_def *def);

/// Wakes both bodies. Returns a null handle when the world has TP_MAX_JOINTS, when
/// tp_joint_def_check finds a problem, when a body's handle is stale, or both are the same body. A
/// joint with no body that can be pushed does nothing.
tp_joint tp_world_add_joint(tp_world *world, const tp_joint_def *def);

/// Wakes both bodies.
bool tp_world_remove_joint(tp_world *world, tp_joint joint);

bool tp_world_has_joint(const tp_world *world, tp_joint joint);
size_t tp_world_joint_count(const tp_world *world);

/// Writes the definition that would make the joint anew as it is now, with the bodies as they are.
bool tp_joint_get_def(const tp_world *world, tp_joint joint, tp_joint_def *def);

/// Takes from `def` the fields from `low` to `break_torque`, and wakes both bodies. Also returns
/// false, and changes nothing, when one of those is out of range.
bool tp_joint_tune(tp_world *world, tp_joint joint, const tp_joint_def *def);

typedef struct {
    tp_joint joint;
    uint64_t user_data;
    tp_vec3 anchor_a, anchor_b, axis;  // in the world
    float position, speed;             // a hinge's angle counts its whole turns
    float error, angle_error;          // m and rad by which it is apart, bent or past a limit

    /// The mean on `b` over the last step in which it was awake, in world axes. The torque is about
    /// `b`'s anchor.
    tp_vec3 force, torque;
    uint32_t reserved[7];
} tp_joint_state;

bool tp_joint_get_state(const tp_world *world, tp_joint joint, tp_joint_state *state);

/// The last states of the joints that broke in the last step, which has removed them. The world
/// owns the array, which is valid until the next step.
const tp_joint_state *tp_world_broken_joints(const tp_world *world, size_t *count);

#ifdef __cplusplus
}
#endif

#endif
