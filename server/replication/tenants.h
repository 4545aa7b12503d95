// Which entity is in which of the mirror's slots. A scene's body has its own for good; shots and
// props are tenants, which take a free one when they appear.
#pragma once

#include "server/replication/mirror.h"

/// NO_SLOT for a tenant that has none: it is new or gone, or goes unseen.
static inline uint32_t tenants_slot_of(const Mirror *mirror, EntityId id) {
    uint32_t bodies = mirror->world.body_count;
    if (id < bodies) return FIRST_BODY_SLOT + id;
    return id - bodies < mirror->tenant_slots.count ? mirror->tenant_slots.items[id - bodies]
                                                    : NO_SLOT;
}

/// Returns false when nothing is in `slot`, which may be any number.
bool tenants_entity_in(const Mirror *mirror, uint32_t slot, EntityId *id);

/// What was sent of the slot before this tick was about an earlier occupant.
static inline uint64_t tenants_vacated_tick(const Mirror *mirror, uint32_t slot) {
    if (slot_is_shot(slot)) return mirror->shots[slot - FIRST_SHOT_SLOT].tenancy.vacated_tick;
    uint32_t first_prop = first_prop_slot(mirror);
    return slot < first_prop ? 0 : mirror->props[slot - first_prop].vacated_tick;
}

/// Gives a living shot or prop a slot. If every slot is taken, it goes unseen.
void tenants_admit(Mirror *mirror, const Game *game, const EntityState *state);

/// Takes any entity out of the mirror.
void tenants_evict(Mirror *mirror, EntityId id);

/// After a jump, evicts the tenants that are dead, or whose ids now name something else.
void tenants_evict_strangers(Mirror *mirror, const Game *game);
