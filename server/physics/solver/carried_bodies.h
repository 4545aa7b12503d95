// The members of free pieces, which move with their carriers.
#pragma once

#include "server/physics/dynamics/bodies.h"

/// After the solver, gives each member its part of its carrier's move, and lists it as awake, so
/// that continuous collision sweeps the members and not the carriers.
void carried_bodies_plan(Bodies *bodies);

/// After that, holds each carrier back as far as any of its members was, and moves the members from
/// `awake` to `carried`.
void carried_bodies_hold_together(Bodies *bodies);

/// Puts members where their carriers now have them.
void carried_bodies_move(Bodies *bodies, const BodyId *ids, size_t count);

/// Those whose carriers have fallen asleep do too.
void carried_bodies_rest(Bodies *bodies);
