// Removes the contacts that a slider would make with the buried faces between flush static bodies.
#pragma once

#include "server/physics/arrays.h"
#include "server/physics/contact.h"

/// Closes up the list, and returns how many contacts are left. `found` is scratch space.
size_t seams_remove_ghosts(tp_world *world, Contact *contacts, size_t count, Ids *found);
