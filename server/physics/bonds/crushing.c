#include "server/physics/bonds/crushing.h"

#include "server/physics/collision/casts.h"

void crushing_free(Crushing *crushing) {
    array_free(&crushing->fresh);
    array_free(&crushing->lasting);
    array_free(&crushing->set.keys);
}

void crushing_open_contacts(Crushing *crushing, const Pairs *pairs, NarrowPhase *narrow_phase) {
    if (crushing->fresh.count == 0) return;
    for (size_t i = 0; i < crushing->fresh.count; i++)
        pair_set_add(&crushing->set, crushing->fresh.items[i].body[0],
                     crushing->fresh.items[i].body[1]);
    for (size_t chunk = 0; chunk < narrow_phase->chunks.count; chunk++) {
        Contact *contact = &narrow_phase->contacts.items[chunk * CHUNK];
        for (size_t i = 0; i < narrow_phase->results.items[chunk].contact_count; i++, contact++) {
            if (!pair_set_has(&crushing->set, contact->a, contact->b)) continue;
            Manifold *manifold = &pairs->manifolds.items[contact->slot];
            for (int j = 0; j < MANIFOLD_POINTS; j++) {
                manifold->gap[j] = NO_GAP;
                manifold->force[j] = 0;
            }
            manifold->friction_force = vec3(0, 0, 0);
            manifold->twist = 0;
            *contact = (Contact){contact->a, contact->b, contact->slot, .points = contact->points};
        }
    }
    pair_set_clear(&crushing->set);
}

/// Revisiting an anchored member would wake all that lies on it.
static void revisit(const WorldParts *world, CrushedPair pair) {
    broad_phase_revisit(world->broad_phase, world->bodies, world->pairs,
                        pair.body[bodies_is_dynamic(world->bodies, pair.body[1])]);
}

/// m by which they would overlap after going on as they are for so many seconds.
static float depth_after(const WorldParts *world, CrushedPair pair, float seconds) {
    Body still[2];
    for (int side = 0; side < 2; side++) {
        Body *body = &still[side];
        *body = world->bodies->items[pair.body[side]];
        body->position = vec3_add_scaled(body->position, body->velocity, seconds);
        body->orientation = body_turned(body, vec3_scale(body->angular_velocity, seconds));
        body_stop(body);
    }
    return -cast_solids(world->step, (Solid){&still[0], bodies_shape(world->bodies, pair.body[0])},
                        (Solid){&still[1], bodies_shape(world->bodies, pair.body[1])},
                        (CastGoal){.tolerance = LINEAR_SLOP})
                .distance;
}

/// Whether they still pass through each other.
static bool goes_on(const WorldParts *world, CrushedPair pair) {
    const Body *a = &world->bodies->items[pair.body[0]], *b = &world->bodies->items[pair.body[1]];
    const float radius = float_min(a->inner_radius, b->inner_radius),
                slip = vec3_distance(a->velocity, b->velocity);
    if (pair.age >= CRUSHING_SECONDS
        && (slip < CRUSHING_SLIP
            || depth_after(world, pair, 0) < float_min(DEEP_OVERLAP, MARGIN_SHARE * radius)))
        return false;
    return depth_after(world, pair, world->step->seconds)
           < CRUSHED_SHARE * radius + CRUSHED_SLIDE * slip;
}

/// A stone that went on spinning in its socket would prise the wall apart.
static void resist_spin(Bodies *bodies, CrushedPair pair) {
    Body *a = &bodies->items[bodies_mover(bodies, pair.body[0])],
         *b = &bodies->items[bodies_mover(bodies, pair.body[1])];
    const Vec3 spin = vec3_sub(b->angular_velocity, a->angular_velocity),
               turn_a = body_apply_inverse_inertia(a, spin),
               turn_b = body_apply_inverse_inertia(b, spin);
    const float response = vec3_dot(spin, vec3_add(turn_a, turn_b));
    if (response <= 0) return;
    const float share =
        float_min(vec3_dot(spin, spin) / response, pair.resistance / vec3_length(spin));
    a->angular_velocity = vec3_add_scaled(a->angular_velocity, turn_a, share);
    b->angular_velocity = vec3_add_scaled(b->angular_velocity, turn_b, -share);
}

void crushing_commit(Crushing *crushing, const WorldParts *world) {
    Bodies *bodies = world->bodies;
    for (size_t i = 0; i < crushing->fresh.count; i++) {
        const CrushedPair pair = crushing->fresh.items[i];
        resist_spin(bodies, pair);
        if (pair_set_has(&bodies->crushed, pair.body[0], pair.body[1]) || !goes_on(world, pair))
            continue;
        pair_set_add(&bodies->crushed, pair.body[0], pair.body[1]);
        for (int side = 0; side < 2; side++) bodies->flags.items[pair.body[side]] |= BODY_CRUSHED;
        array_push(&crushing->lasting, pair);
        revisit(world, pair);
    }
    array_clear(&crushing->fresh);
}

void crushing_begin_step(Crushing *crushing, const WorldParts *world) {
    Bodies *bodies = world->bodies;
    size_t kept = 0;
    for (size_t i = 0; i < crushing->lasting.count; i++) {
        CrushedPair pair = crushing->lasting.items[i];
        const bool is_gone =
            (bodies->flags.items[pair.body[0]] | bodies->flags.items[pair.body[1]]) & BODY_GONE;
        pair.age += world->step->seconds;
        if (!is_gone && goes_on(world, pair)) {
            crushing->lasting.items[kept++] = pair;
            continue;
        }
        pair_set_remove(&bodies->crushed, pair.body[0], pair.body[1]);
        if (!is_gone) revisit(world, pair);
    }
    crushing->lasting.count = kept;
}
