// Bodies that roll about their axis of symmetry.
//
// The solver holds arms and inertia still for a step. For a thin roller on its side both stay true
// if its angular velocity is seen from axes that tilt with it but do not roll. There Euler's
// equations read
//
//     dw/dt = (I_along / I_across) (w . axis) (axis x w)
//
// Without that nutation the smallest wobble grows, and a fast roller veers off. A wheel's contact
// is far from its axis and would slip in such axes, so it nutates in the world's.
#pragma once

#include "server/physics/arrays.h"
#include "server/physics/solver/batch.h"

typedef struct {
    uint32_t row;
    Vec3 first_axis, axis;  // at the start of the step, and now
    float ratio;            // I_along / I_across
    Vec3 spin, momentum;    // a wheel's, at its last nutation
    bool is_wheel;
    bool rolls;
} Gyroscope;

typedef ARRAY(Gyroscope) Gyroscopes;

/// Once the batch's bodies are loaded, before each substep, and once they are stored.
void gyroscopes_find(Gyroscopes *gyroscopes, const Batch *batch, const Bodies *bodies);
void gyroscopes_nutate(Gyroscopes *gyroscopes, const Batch *batch);
void gyroscopes_rotate(const Gyroscopes *gyroscopes, const Batch *batch);
