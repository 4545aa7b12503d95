#include "server/physics/solver/rolling_contacts.h"

#include "server/physics/dynamics/limit.h"

/// m: c r, with the larger coefficient, and the lesser radius of those that are round.
static float lever_of(const Batch *batch, const Bodies *bodies, const Contact *contact) {
    float coefficient = float_max(bodies->extras.items[contact->a].rolling_resistance,
                                  bodies->extras.items[contact->b].rolling_resistance);
    if (coefficient == 0) return 0;
    if (batch->rollings && batch->rollings[contact->slot].radius > 0)
        return coefficient * batch->rollings[contact->slot].radius;
    float a = bodies->items[contact->a].radius, b = bodies->items[contact->b].radius;
    return coefficient * (a > 0 && b > 0 ? float_min(a, b) : a + b);
}

/// A bound on the largest eigenvalue, by Gershgorin's theorem.
static float most_inverse_inertia(const Batch *batch, uint32_t row) {
    if (row == NO_ROW) return 0;
    const InverseMass *m = &batch->inverse_mass[row];
    float xy = fabsf(m->xy), xz = fabsf(m->xz), yz = fabsf(m->yz);
    return float_max(m->xx + xy + xz, float_max(m->yy + xy + yz, m->zz + xz + yz));
}

void rolling_contacts_find(RollingContacts *rolling, const Batch *batch, const Bodies *bodies,
                           const Vec3 *torques) {
    array_clear(rolling);
    for (size_t i = 0; torques && i < batch->edge_count; i++) {
        const Edge *edge = &batch->edges[i];
        float lever = lever_of(batch, bodies, edge->contact);
        if (lever == 0) continue;
        uint32_t slot = edge->contact->slot;
        const float *force = batch->manifolds[slot].force;
        // A new contact has no force yet, and so takes nothing over from its slot's last one.
        float limit = lever * (force[0] + force[1] + force[2] + force[3]) * batch->substep;
        float inverse =
            most_inverse_inertia(batch, edge->row_a) + most_inverse_inertia(batch, edge->row_b);
        Vec3 impulse = vec3_limit(vec3_scale(torques[slot], batch->substep), limit);
        array_push(rolling, (RollingContact){{edge->row_a, edge->row_b},
                                             slot,
                                             1 / inverse,
                                             limit,
                                             limit > 0 ? impulse : vec3(0, 0, 0)});
    }
}

/// Gives B the impulse, and A its opposite.
static void apply(const Batch *batch, const RollingContact *contact, Vec3 impulse,
                  Spatial *vectors) {
    for (int side = 0; side < 2; side++) {
        uint32_t row = contact->rows[side];
        if (row == NO_ROW) continue;
        const InverseMass *m = &batch->inverse_mass[row];
        Vec3 change = vec3(vec3_dot(vec3(m->xx, m->xy, m->xz), impulse),
                           vec3_dot(vec3(m->xy, m->yy, m->yz), impulse),
                           vec3_dot(vec3(m->xz, m->yz, m->zz), impulse));
        vectors[row].angular = vec3_add_scaled(vectors[row].angular, change, side ? 1 : -1);
    }
}

void rolling_contacts_warm_start(const RollingContacts *rolling, const Batch *batch) {
    for (size_t i = 0; i < rolling->count; i++)
        apply(batch, &rolling->items[i], rolling->items[i].impulse, batch->warm_delta);
}

static Vec3 spin_of(const Batch *batch, uint32_t row) {
    return row == NO_ROW ? vec3(0, 0, 0) : batch->velocity[row].angular;
}

void rolling_contacts_solve(RollingContacts *rolling, const Batch *batch) {
    for (size_t i = 0; i < rolling->count; i++) {
        RollingContact *contact = &rolling->items[i];
        Vec3 spin = vec3_sub(spin_of(batch, contact->rows[1]), spin_of(batch, contact->rows[0]));
        Vec3 impulse =
            vec3_limit(vec3_add_scaled(contact->impulse, spin, -contact->inertia), contact->limit);
        apply(batch, contact, vec3_sub(impulse, contact->impulse), batch->velocity);
        contact->impulse = impulse;
    }
}

void rolling_contacts_store(const RollingContacts *rolling, const Batch *batch, Vec3 *torques) {
    for (size_t i = 0; i < rolling->count; i++)
        torques[rolling->items[i].slot] = vec3_scale(rolling->items[i].impulse, 1 / batch->substep);
}
