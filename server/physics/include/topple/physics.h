// Topple's rigid-body library: shapes and joints over an optional ground, for C and C++.
//
//     tp_world_def earth = tp_world_def_default();
//     tp_world *world = tp_world_create(&earth);
//
//     tp_body_def crate = tp_body_def_default();
//     crate.position.y = 3;
//     tp_body body = tp_world_add_body(world, &crate);
//
//     for (int i = 0; i < TP_STEPS_PER_SECOND; i++) tp_world_step(world);
//     tp_body_state state;
//     tp_body_get_state(world, body, &state);  // it rests at y = 0.5
//     tp_world_destroy(world);
//
// Units are metres, kilograms, seconds and radians. Axes are right-handed, with +Y up. The same
// calls in the same order give the same bits on every thread count, back end and compiler, as long
// as the program leaves the CPU's rounding and subnormals alone; linking with -ffast-math does not.
//
// One thread at a time may use a world, and worlds share nothing but shapes' geometry. No pointer
// may be NULL unless that is said, but an array with a `capacity` or `count` of 0 may. The library
// keeps no pointer that it is given but a geometry and a world's `clock`. Running out of memory
// ends the program with a message.
//
// A field named `reserved` is room for later versions. Leave it zero, as the defaults and any
// initialiser do.
#ifndef TOPPLE_PHYSICS_H
#define TOPPLE_PHYSICS_H

#include <topple/base.h>
#include <topple/bodies.h>
#include <topple/bonds.h>
#include <topple/events.h>
#include <topple/inspection.h>
#include <topple/joints.h>
#include <topple/queries.h>
#include <topple/shapes.h>
#include <topple/world.h>

#endif
