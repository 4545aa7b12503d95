// Accumulators for the forces and torques that act for one step alone.
//
// They are added to their bodies' constant ones for the length of that step. So between steps a
// body has only what is constant, and a body with none costs nothing here.
#pragma once

#include "server/physics/dynamics/bodies.h"

typedef struct {
    BodyId id;
    Vec3 force, torque;  // N at the centre of mass, and N m
    Vec3 constant_acceleration, constant_force, constant_torque;  // the body's, during the step
} AppliedForce;

typedef ARRAY(AppliedForce) AppliedForces;

/// `arm` is from the dynamic body's centre of mass to where the force acts. Any finite values do.
void forces_add(AppliedForces *forces, const Step *step, Bodies *bodies, BodyId id, Vec3 force,
                Vec3 arm, Vec3 torque);

/// Forgets those of a body that is being removed.
void forces_remove(AppliedForces *forces, Bodies *bodies, BodyId id);

/// The bodies' margins change, so the caller renews their bounds.
void forces_begin_step(AppliedForces *forces, const Step *step, Bodies *bodies);

/// Undoes that, so that more can be added.
void forces_suspend(const AppliedForces *forces, const Step *step, Bodies *bodies);

/// Leaves the accumulators empty.
void forces_end_step(AppliedForces *forces, const Step *step, Bodies *bodies);
