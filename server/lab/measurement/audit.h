// Whether a step made energy from nothing. The lab plots the answer, and the soak fails on it.
// Masses, accelerations and damping are taken from the game and the shot table, so that the physics
// does not vouch for itself.
#pragma once

#include "server/lab/measurement/joint_allowance.h"

/// An entity as the last step left it.
typedef struct {
    Vec3 position, velocity, spin, acceleration;  // of its centre of mass
    Vec3 torque;                                  // its constant one
    Vec3 blast_delta;  // what blasts added to the velocity as the step ended, until that is counted
    double mass;
    double drag;          // the share of kinetic energy that damping takes in half a step
    uint32_t generation;  // of the entity that this is about
} AuditedEntity;

/// All zeroes, before the first start.
typedef struct {
    ARRAY(AuditedEntity) entities;  // by id
    EntityStates moved;             // in the last step
    AuditedSprings springs;
    tp_totals totals;
    Vec3 gravity;
    double lab_energy;       // the game's, so far
    double work;             // J that motors, kinematic bodies and torques did in the last step
    double gain, allowance;  // J: what the last step made from nothing, and what it might have
    double held;             // J that steps have lost, and compressed contacts may still hold
} Audit;

/// Begins on the game as it is now.
void audit_start(Audit *audit, const Game *game);

/// Call it after each step.
void audit_step(Audit *audit, Game *game);

void audit_free(Audit *audit);
