// Faults that only the physics' private headers can put into a world. They have a file of their
// own, since those headers and the game's use some of the same names.
#pragma once

#include <topple/physics.h>

/// These two are of the first body that was added.
void tamper_spin_to_nan(tp_world *world);
void tamper_shift(tp_world *world, float metres);

void tamper_remove_ground(tp_world *world);
