// Capsules that roll fast on their side, and cylinders that roll at all.
//
// The solver holds arms and inertia still for a step. For such a capsule both stay true if its
// angular velocity is seen from axes that tilt with it but do not roll. There Euler's equations
// read
//
//     dw/dt = (I_along / I_across) (w . axis) (axis x w)
//
// Without that nutation the smallest wobble grows, and a fast roller veers off. A coin that
// leans into a curve would gain energy.
#pragma once

#include "server/physics/arrays.h"
#include "server/physics/solver/batch.h"

typedef struct {
    uint32_t row;
    Vec3 axis;
    float ratio;       // I_along / I_across
    bool is_cylinder;  // or else a capsule
    bool rolls;
} Gyroscope;

typedef ARRAY(Gyroscope) Gyroscopes;

/// Once the batch's bodies are loaded, before each substep, and once they are stored.
void gyroscopes_find(Gyroscopes *gyroscopes, const Batch *batch, const Bodies *bodies);
void gyroscopes_nutate(Gyroscopes *gyroscopes, const Batch *batch);
void gyroscopes_rotate(const Gyroscopes *gyroscopes, const Batch *batch);
