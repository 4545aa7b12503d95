// Shares out the work that a step may do beyond each contact's base substeps. It is counted, and
// never timed, so that the bits are the same on every machine.
//
// One part doubles the substeps of the islands whose springs are too soft, the worst first. The
// other pays for impacts. That part is a token bucket: a quiet world saves up for a violent moment,
// and one that is violent for long does no more than the refill.
#pragma once

#include "server/physics/solver/islands.h"

/// In units of one visit to a contact.
typedef struct {
    float debt;    // of the bucket: 0 when it is full
    float step;    // what this step may spend on impacts
    float shared;  // of that, among the islands
} Budget;

/// Sets each island's `substeps` and `impact_work`, from what substeps_survey found.
/// `rate` is in steps per second.
void budget_share(Budget *budget, Islands *islands, float rate);

/// What the islands have left for the step's late impacts.
float budget_left(const Budget *budget, const Islands *islands);

void budget_end_step(Budget *budget, float left);

/// An impact's claim on the budget. Faster ones come first, but a laser does not outweigh all else.
static inline float impact_weight(float speed) {
    return speed * float_min(speed, VIOLENT_SPEED);
}

static inline float impact_claim(const Island *island, float speed) {
    return impact_weight(speed) + island->least_weight;
}
