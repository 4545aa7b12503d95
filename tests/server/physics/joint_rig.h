// What the rig needs for experiments on joints.
#pragma once

#include "tests/server/physics/rig.h"

#define WORLD ((tp_body){0})
#define ORIGIN ((tp_vec3){0, 0, 0})
#define XYZ(x, y, z) ((tp_vec3){x, y, z})

/// kg m^2, of the wheel below.
#define WHEEL_INERTIA 1.0f
#define WHEEL_MASS 10.0f

/// Gravity, with no ground and no sleep.
tp_world_def air(void);

/// The same world at 30, 60 or 240 Hz.
tp_world_def choose_rate(Rig *rig, tp_world_def def);

int rig_rate(const Rig *rig);
void rig_wait(Rig *rig, float seconds);

/// These fail the test if the joint is refused, or is gone.
tp_joint rig_join(Rig *rig, tp_joint_def def);
tp_joint_state joint_state(const Rig *rig, tp_joint joint);
tp_joint_def joint_def(const Rig *rig, tp_joint joint);

/// Any kind, with an axis along Z. One that has no length is anchored at `anchor_a` alone.
tp_joint_def joint_of_kind(int kind, tp_body a, tp_body b, Vec3 anchor_a, Vec3 anchor_b);

/// Adds a ball at the origin, and returns a hinge or a slider along Z that would hold it to the
/// world. It starts at `speed` along that joint's freedom.
tp_joint_def rig_add_wheel(Rig *rig, int kind, float speed);

/// What resists the wheel's motion along that freedom: kg m^2 or kg.
float wheel_inertia(int kind);
int choose_hinge_or_slider(Rig *rig);

/// Kinetic, potential, sprung and removed, less the motors' work: constant if nothing is lost.
double rig_ledger(const Rig *rig);

/// m: the most by which any of these joints that is left is apart.
float worst_error(const Rig *rig, const tp_joint *joints, int count);
