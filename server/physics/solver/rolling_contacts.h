// The contacts of a batch that resist rolling.
//
// With dw = wb - wa, the coefficient c, the radius r and the last step's normal force N,
//
//     dw = 0,  |torque| <= c r N
//
// which slows spinning on the spot as well. Each substep of length h takes the angular impulse p to
// p - m dw, shortened to h c r N. As with friction, one scalar m serves all axes, so that the
// torque at its limit is straight against the motion.
#pragma once

#include "server/physics/solver/batch.h"

typedef struct {
    uint32_t rows[2], slot;
    float inertia;  // kg m^2
    float limit;    // N m s in a substep
    Vec3 impulse;   // N m s on B, in this substep
} RollingContact;

typedef ARRAY(RollingContact) RollingContacts;

/// Once the batch's bodies are loaded. `torques` is by slot, and carries them from step to step. It
/// is NULL in a world that has had no rolling resistance.
void rolling_contacts_find(RollingContacts *rolling, const Batch *batch, const Bodies *bodies,
                           const Vec3 *torques);

/// Each time that the warm-start deltas are begun anew.
void rolling_contacts_warm_start(const RollingContacts *rolling, const Batch *batch);

/// In each substep, after the warm start has been added to the velocities.
void rolling_contacts_solve(RollingContacts *rolling, const Batch *batch);

void rolling_contacts_store(const RollingContacts *rolling, const Batch *batch, Vec3 *torques);
