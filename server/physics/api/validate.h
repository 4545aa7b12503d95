// Checks a world's invariants, for tests.
#pragma once

#include <topple/physics.h>

/// Names the first invariant that is broken, or returns NULL. Any call of the library keeps them
/// all. It takes time in proportion to all bodies and pairs.
const char *world_validate(tp_world *world);

/// Ends the program on a broken invariant. The sanitised build calls it after each step. A world
/// that is mostly asleep is checked less often, so that its steps stay cheap.
void world_validate_step(tp_world *world);
