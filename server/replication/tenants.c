#include "server/replication/tenants.h"

#include "server/replication/truths.h"

static Tenancy *tenancy_of(Mirror *mirror, uint32_t slot) {
    return slot_is_shot(slot) ? &mirror->shots[slot - FIRST_SHOT_SLOT].tenancy
                              : &mirror->props[slot - first_prop_slot(mirror)];
}

bool tenants_entity_in(const Mirror *mirror, uint32_t slot, EntityId *id) {
    uint32_t first_prop = first_prop_slot(mirror);
    if (slot_is_player(slot) || slot >= first_prop + MAX_PROPS || !truth_is_present(mirror, slot))
        return false;
    if (slot_is_shot(slot))
        *id = mirror->shots[slot - FIRST_SHOT_SLOT].tenancy.entity;
    else
        *id = slot < first_prop ? slot - FIRST_BODY_SLOT : mirror->props[slot - first_prop].entity;
    return true;
}

static void vacate(Mirror *mirror, uint32_t slot) {
    tenancy_of(mirror, slot)->vacated_tick = mirror->tick;
    array_push(&mirror->vacated, slot);
}

// Slots are taken in turn, so that clients have long heard of the last occupant's end.

static uint32_t take_shot_slot(Mirror *mirror) {
    for (uint32_t tries = 0; tries < MAX_SHOTS; tries++) {
        uint32_t slot = FIRST_SHOT_SLOT + mirror->shots_begun++ % MAX_SHOTS;
        if (truth_is_present(mirror, slot)) continue;
        vacate(mirror, slot);
        return slot;
    }
    return NO_SLOT;
}

static uint32_t take_prop_slot(Mirror *mirror) {
    for (uint32_t tries = 0; tries < MAX_PROPS; tries++) {
        uint32_t slot = first_prop_slot(mirror) + mirror->props_begun++ % MAX_PROPS;
        if (truth_is_present(mirror, slot)) continue;
        vacate(mirror, slot);
        return slot;
    }
    return NO_SLOT;
}

/// Clients tell a slot's shots apart by their births, so a new one's must follow all that was said
/// of the last.
static uint64_t birth_in_slot(const Mirror *mirror, uint32_t slot, const Shot *shot) {
    bool was_just_left =
        mirror->blocks[slot / LANES].changed[slot % LANES] == (uint32_t)mirror->tick;
    return mirror->tick - (shot->birth_tick < mirror->game_tick && !was_just_left);
}

static void move_shot_in(Mirror *mirror, uint32_t slot, const Shot *shot,
                         const EntityState *state) {
    ShotSlot *home = &mirror->shots[slot - FIRST_SHOT_SLOT];
    home->shot = *shot;
    home->birth_tick = birth_in_slot(mirror, slot, shot);
    truth_set_traits(mirror, slot, traits_of_shot(shot->firing.type, &mirror->world));
    truth_set_motion(mirror, slot,
                     (MotionState){.pose = {state->pose.position, quat_identity()},
                                   .velocity = state->velocity,
                                   .mode = MOTION_FLYING});
}

void tenants_admit(Mirror *mirror, const Game *game, const EntityState *state) {
    const Shot *shot = game_shot(game, state->id);
    uint32_t slot = shot ? take_shot_slot(mirror) : take_prop_slot(mirror);
    if (slot == NO_SLOT) return;
    size_t place = state->id - mirror->world.body_count;
    while (mirror->tenant_slots.count <= place) array_push(&mirror->tenant_slots, NO_SLOT);
    mirror->tenant_slots.items[place] = slot;
    tenancy_of(mirror, slot)->entity = state->id;
    if (shot) {
        move_shot_in(mirror, slot, shot, state);
    } else {
        truth_set_shape(mirror, slot, &game->entities.items[state->id]);
        truth_set_state(mirror, slot, state);
    }
}

void tenants_evict(Mirror *mirror, EntityId id) {
    uint32_t slot = tenants_slot_of(mirror, id), bodies = mirror->world.body_count;
    if (slot == NO_SLOT) return;
    truth_set_gone(mirror, slot);
    if (id >= bodies) mirror->tenant_slots.items[id - bodies] = NO_SLOT;
}

static bool is_same_shot(const Shot *a, const Shot *b) {
    return a->number == b->number && a->birth_tick == b->birth_tick
           && a->firing.type == b->firing.type && a->firing.owner == b->firing.owner
           && a->firing.fire_id == b->firing.fire_id;
}

/// Props that look the same may stand in for each other.
static bool is_still_in(const Mirror *mirror, uint32_t slot, const Game *game, EntityId id) {
    if (id >= game->entities.count || !game->entities.items[id].is_alive) return false;
    const Shot *shot = game_shot(game, id);
    if (slot_is_shot(slot))
        return shot && is_same_shot(shot, &mirror->shots[slot - FIRST_SHOT_SLOT].shot);
    ShapeDesc desc = shape_desc_of(&game->entities.items[id]);
    return !shot && shape_desc_is_same(&desc, &mirror->looks[slot - FIRST_BODY_SLOT]);
}

void tenants_evict_strangers(Mirror *mirror, const Game *game) {
    for (uint32_t place = 0; place < mirror->tenant_slots.count; place++) {
        uint32_t slot = mirror->tenant_slots.items[place];
        EntityId id = mirror->world.body_count + place;
        if (slot != NO_SLOT && !is_still_in(mirror, slot, game, id)) tenants_evict(mirror, id);
    }
}
