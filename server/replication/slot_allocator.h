// Which entity is in which slot, the number by which messages name it. A scene's body has its own
// for good. Shots and props take a free one when they appear.
#pragma once

#include "server/game/game.h"

typedef struct {
    bool is_taken;
    EntityId entity;
    uint64_t taken_tick;  // what was sent of the slot before this was about an earlier entity
} SlotUse;

typedef struct {
    uint32_t body_count;    // the scene's
    SlotUse *uses;          // the shots' slots, and then the props'
    ARRAY(uint32_t) slots;  // by entity - body_count
    uint32_t next_shot, next_prop;
    ARRAY(uint32_t) newly_taken;  // since the owner last cleared it
} SlotAllocator;

void slot_allocator_create(SlotAllocator *allocator, uint32_t body_count);
void slot_allocator_destroy(SlotAllocator *allocator);

/// Gives a shot or a prop a slot. Returns NO_SLOT when all are taken.
uint32_t slot_allocator_take(SlotAllocator *allocator, EntityId id, bool is_shot, uint64_t tick);

/// The entity must have a slot. A scene's body keeps its own.
void slot_allocator_release(SlotAllocator *allocator, EntityId id);

/// NO_SLOT for a shot or a prop that has none.
static inline uint32_t slot_allocator_slot_of(const SlotAllocator *allocator, EntityId id) {
    if (id < allocator->body_count) return FIRST_BODY_SLOT + id;
    id -= allocator->body_count;
    return id < allocator->slots.count ? allocator->slots.items[id] : NO_SLOT;
}

/// NULL unless `slot`, which may be any number, is for shots or props.
static inline SlotUse *slot_allocator_use(const SlotAllocator *allocator, uint32_t slot) {
    if (slot_is_shot(slot)) return &allocator->uses[slot - FIRST_SHOT_SLOT];
    uint32_t first_prop = FIRST_BODY_SLOT + allocator->body_count;
    bool is_prop = slot >= first_prop && slot < first_prop + MAX_PROPS;
    return is_prop ? &allocator->uses[MAX_SHOTS + slot - first_prop] : NULL;
}
