// Removes the contacts that a slider would make with the buried faces between flush static bodies.
#pragma once

#include "server/physics/arrays.h"
#include "server/physics/contact.h"

/// Closes up the list, and returns how many contacts are left. `found` is scratch space.
size_t seams_remove_ghosts(tp_world *world, Contact *contacts, size_t count, Ids *found);

/// The same for one contact, whose manifold may be anywhere.
bool seams_is_ghost(const tp_world *world, const Contact *contact, const Manifold *manifold,
                    Ids *found);
