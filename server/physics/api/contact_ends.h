// Follows each contact from its first event until its bodies part.
#pragma once

#include "server/physics/dynamics/pair_set.h"
#include "server/physics/solver/late_impacts.h"

typedef struct {
    ARRAY(tp_contact_end_event) events;
    PairSet struck, begun;  // of the pairs with an event in this step; empty between steps
} ContactEnds;

void contact_ends_free(ContactEnds *ends);

/// Marks the step's events that begin a contact, and gathers the ends. After the step's last
/// search for pairs.
void contact_ends_gather(ContactEnds *ends, const Bodies *bodies, Pairs *pairs,
                         ContactEvents *events);
