// The loads that the solver should expect at a contact, from the masses that it moves.
#pragma once

#include "server/physics/collision/contact.h"

/// m/s^2: the load that a much heavier body's weight will bring. Below that ratio of masses, there
/// is time to wait until the load is measured.
static inline float sudden_load(const Body *a, const Body *b, const Manifold *manifold) {
    const float heavy = float_min(a->inverse_mass, b->inverse_mass),
                light = float_max(a->inverse_mass, b->inverse_mass);
    if (light < SUDDEN_MASS_RATIO * heavy || heavy == 0) return 0;
    float weight = float_max(vec3_dot(a->acceleration, manifold->normal) / a->inverse_mass,
                             -vec3_dot(b->acceleration, manifold->normal) / b->inverse_mass);
    return LOAD_HEADROOM * weight * (a->inverse_mass + b->inverse_mass);
}

/// Takes a contact whose expected load is still a force, in N.
static inline Contact contact_with_loads(Contact contact, const Body *bodies,
                                         const Manifold *manifold, float seconds) {
    const Body *a = &bodies[contact.a], *b = &bodies[contact.b];
    float inverse_mass = a->inverse_mass + b->inverse_mass;
    contact.load = contact.force * inverse_mass;
    // A bounce that the load would undo within a step is no impact.
    if (contact.speed < float_min(ANTICIPATION * IMPACT_SPEED, contact.load * seconds))
        contact.speed = 0;
    contact.expected_load = float_max(contact.speed > 0 ? 0 : contact.expected_load * inverse_mass,
                                      sudden_load(a, b, manifold));
    return contact;
}
