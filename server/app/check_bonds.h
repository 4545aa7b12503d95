// Finds the bonded structures of a scene that cannot bear their own weight, and idle mortar.
#pragma once

#include "server/app/check_layout.h"

typedef struct {
    uint32_t body, other;  // of the first bond to break; `other` may be BOND_GROUND
    tp_vec3 point;
    float share;     // of its strength that it had to bear
    float strength;  // Pa
    float enough;    // Pa of mortar with which nothing broke, or 0 if none was found
} Collapse;

typedef struct {
    size_t collapse_count, idle_count;
    Collapse collapses[LAYOUT_MAX_LISTED];  // one for each of the first structures
    uint32_t idle[LAYOUT_MAX_LISTED];       // movable bodies whose mortar bonds to nothing
} BondFaults;

/// It lets the bodies go from rest, until every bond's load is known or for at most 2 s.
BondFaults bonds_check(const Scene *scene);
