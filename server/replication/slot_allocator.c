#include "server/replication/slot_allocator.h"

#include "common/base/memory.h"

void slot_allocator_create(SlotAllocator *allocator, uint32_t body_count) {
    *allocator = (SlotAllocator){body_count,
                                 .uses = memory_allocate(MAX_SHOTS + MAX_PROPS, sizeof(SlotUse))};
}

void slot_allocator_destroy(SlotAllocator *allocator) {
    free(allocator->uses);
    array_free(&allocator->slots);
    array_free(&allocator->newly_taken);
}

/// Slots are taken in turn, so that clients have long heard of the last entity's removal.
static uint32_t find_free(const SlotAllocator *allocator, uint32_t first, uint32_t count,
                          uint32_t *next) {
    for (uint32_t tries = 0; tries < count; tries++) {
        uint32_t slot = first + (*next)++ % count;
        if (!slot_allocator_use(allocator, slot)->is_taken) return slot;
    }
    return NO_SLOT;
}

uint32_t slot_allocator_take(SlotAllocator *allocator, EntityId id, bool is_shot, uint64_t tick) {
    uint32_t slot = is_shot
                        ? find_free(allocator, FIRST_SHOT_SLOT, MAX_SHOTS, &allocator->next_shot)
                        : find_free(allocator, FIRST_BODY_SLOT + allocator->body_count, MAX_PROPS,
                                    &allocator->next_prop);
    if (slot == NO_SLOT) return NO_SLOT;
    *slot_allocator_use(allocator, slot) = (SlotUse){true, id, tick};
    size_t index = id - allocator->body_count;
    while (allocator->slots.count <= index) array_push(&allocator->slots, NO_SLOT);
    allocator->slots.items[index] = slot;
    array_push(&allocator->newly_taken, slot);
    return slot;
}

void slot_allocator_release(SlotAllocator *allocator, EntityId id) {
    if (id < allocator->body_count) return;
    uint32_t *slot = &allocator->slots.items[id - allocator->body_count];
    slot_allocator_use(allocator, *slot)->is_taken = false;
    *slot = NO_SLOT;
}
