// Dragging a body by a point, as a mouse joint does: a critically damped spring whose stiffness
// follows the body's mass.
#pragma once

#include "server/game/entities.h"

#define GRIP_RATE 10.0f               // 1/s: the spring's natural frequency
#define GRIP_MAX_ACCELERATION 200.0f  // m/s^2, beyond what holds the body up

/// One tick's pull on a body. Whoever holds the body gives one on each tick.
typedef struct {
    EntityId id;
    Vec3 point;   // in the body's own axes
    Vec3 target;  // where that point should be
} Grip;

/// Gives a living, movable body the impulses of one tick, and returns their work in J.
double grip_pull(const Grip *grip, const Entity *entity, tp_world *world, Vec3 gravity);
