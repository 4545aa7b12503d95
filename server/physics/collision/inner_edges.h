// Removes the ghost contacts that a slider would make with the inner edges between flush static
// boxes.
#pragma once

#include "server/physics/collision/broad_phase.h"

/// Closes up the list, and returns how many contacts are left. `found` is scratch space.
size_t inner_edges_remove_ghosts(const BroadPhase *broad_phase, const Step *step,
                                 const Bodies *bodies, Manifold *manifolds, Contact *contacts,
                                 size_t count, Ids *found);

/// The same for one contact, whose manifold may be anywhere.
bool inner_edges_is_ghost(const BroadPhase *broad_phase, const Step *step, const Bodies *bodies,
                          const Contact *contact, const Manifold *manifold, Ids *found);
