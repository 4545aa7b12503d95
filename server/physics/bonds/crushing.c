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

void crushing_commit(Crushing *crushing, const WorldParts *world) {
    Bodies *bodies = world->bodies;
    for (size_t i = 0; i < crushing->fresh.count; i++) {
        const CrushedPair pair = crushing->fresh.items[i];
        if (pair_set_has(&bodies->crushed, pair.body[0], pair.body[1])) continue;
        pair_set_add(&bodies->crushed, pair.body[0], pair.body[1]);
        for (int side = 0; side < 2; side++) bodies->flags.items[pair.body[side]] |= BODY_CRUSHED;
        array_push(&crushing->lasting, pair);
        revisit(world, pair);
    }
    array_clear(&crushing->fresh);
}

static bool is_clear(const WorldParts *world, CrushedPair pair) {
    Body still[2];
    for (int side = 0; side < 2; side++) {
        still[side] = world->bodies->items[pair.body[side]];
        body_stop(&still[side]);
    }
    const float depth = float_min(
        DEEP_OVERLAP, MARGIN_SHARE * float_min(still[0].inner_radius, still[1].inner_radius));
    return cast_solids(world->step, (Solid){&still[0], bodies_shape(world->bodies, pair.body[0])},
                       (Solid){&still[1], bodies_shape(world->bodies, pair.body[1])},
                       (CastGoal){.tolerance = LINEAR_SLOP})
               .distance
           > -depth;
}

void crushing_begin_step(Crushing *crushing, const WorldParts *world) {
    Bodies *bodies = world->bodies;
    size_t kept = 0;
    for (size_t i = 0; i < crushing->lasting.count; i++) {
        CrushedPair pair = crushing->lasting.items[i];
        const BodyFlags either =
            bodies->flags.items[pair.body[0]] | bodies->flags.items[pair.body[1]];
        const bool is_young = pair.age < CRUSHING_SECONDS;
        pair.age += world->step->seconds;
        const bool may_part =
            pair.age >= CRUSHING_SECONDS && (is_young || either & (BODY_AWAKE | BODY_NEW_BOUNDS));
        if (!(either & BODY_GONE) && !(may_part && is_clear(world, pair))) {
            crushing->lasting.items[kept++] = pair;
            continue;
        }
        pair_set_remove(&bodies->crushed, pair.body[0], pair.body[1]);
        if (!(either & BODY_GONE)) revisit(world, pair);
    }
    crushing->lasting.count = kept;
}
