// The energy that the solver's joints may lend a step, because they are solved in finite substeps.
#pragma once

#include "server/game/game.h"

/// A spring, or a hinge or a slider that has one.
typedef struct {
    tp_joint handle;
    float stiffness, rest;
    double power;  // W: the size of its force times its speed, after the last step
} AuditedSpring;

/// All zeroes, before the first start. The owner frees it.
typedef struct {
    AuditedSpring *items;  // with the next two, an ARRAY
    size_t count, capacity;
    double left_by_joints;  // J that the last step left to be given back
} AuditedSprings;

/// Begins on the game as it is now.
void joint_allowance_start(AuditedSprings *springs, const Game *game);

/// J, for the last step, which moved `moved`. Call it after each.
double joint_allowance(AuditedSprings *springs, const Game *game, const EntityStates *moved);
