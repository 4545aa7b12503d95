// Keeps the forces of a blow from outlasting it.
//
// The solver starts each step from the forces of the last. Those that stopped a heavy body through
// light ones are enormous, and balance only in the geometry that they were found for. Applied once
// more they would hurl the light bodies away, faster than two passes a substep can take back.
#pragma once

#include "server/physics/islands.h"

/// What an island's stored forces add up to on one body.
typedef struct {
    Vec3 force, torque;
} Wrench;

typedef ARRAY(Wrench) Wrenches;

/// If the island's stored forces would add the energy of an impact in its first substep, scales
/// them all to the share that leaves the least, which is what the solver itself seeks. It follows
/// surplus_note_start.
void warm_start_temper(tp_world *world, const Island *island, Wrenches *scratch);
