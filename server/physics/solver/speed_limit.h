// Holds back the bodies that the springs have flung, after an impact that was left unfinished.
//
// Two passes do not converge where a heavy body pinches light ones, and can then make energy. Only
// the bodies that gained are slowed, and each is counted in `speeds_limited`.
#pragma once

#include "server/physics/solver/substeps.h"

/// Before the solver, for an island that expects an impact.
void speed_limit_note_start(const Bodies *bodies, const Islands *islands, BodyHistory *history,
                            const Island *island);

/// After it.
void speed_limit_apply(const Step *step, Bodies *bodies, const Islands *islands,
                       const Manifold *manifolds, const BodyHistory *history, Island *island);
