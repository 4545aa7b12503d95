// The bodies of a batch that have a force or a torque.
//
// A force is part of a body's acceleration, which the kernels apply. A torque t joins that in the
// warm-start delta, so that each substep of length h adds  h I^-1 t  to the angular velocity.
#pragma once

#include "server/physics/solver/batch.h"

typedef struct {
    uint32_t row;
    Vec3 angular_acceleration;  // rad/s^2
    Spatial start;              // its velocity before the substeps
} ForcedBody;

typedef ARRAY(ForcedBody) ForcedBodies;

/// Once the batch's bodies are loaded.
void forced_bodies_find(ForcedBodies *forced, const Batch *batch, const BodyFlags *flags);

/// Each time that the warm-start deltas are begun anew.
void forced_bodies_warm_start(const ForcedBodies *forced, const Batch *batch);

/// After the substeps, and before the bodies are stored.
void forced_bodies_finish(const ForcedBodies *forced, const Batch *batch);
