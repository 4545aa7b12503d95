// Which of the solver's contacts are worth showing.
#pragma once

#include <topple/physics.h>

#include "common/math/scalar.h"

/// m: the solver also keeps points that might close within the step, however far apart they are.
#define TOUCHING_GAP 0.01f

static inline float contact_least_gap(const tp_contact *contact) {
    float gap = contact->points[0].gap;
    for (int i = 1; i < contact->point_count; i++) gap = float_min(gap, contact->points[i].gap);
    return gap;
}

static inline bool contact_touches(const tp_contact *contact) {
    return contact->impulse > 0 || contact_least_gap(contact) <= TOUCHING_GAP;
}

/// Of a contact that touches. At least one of its points does.
static inline bool contact_point_touches(const tp_contact *contact, int point) {
    return contact->points[point].force > 0
           || contact->points[point].gap <= float_max(contact_least_gap(contact), 0) + TOUCHING_GAP;
}

static inline bool contact_is_with_ground(const tp_contact *contact) {
    return contact->a.generation == 0;
}
