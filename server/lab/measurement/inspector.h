// The bodies that players point at, all inspected in one pass over the contacts and one over the
// bonds, and their joints.
#pragma once

#include "common/protocol/readings.h"
#include "server/lab/measurement/subscriber.h"

typedef struct {
    bool is_gone;  // and the inspection has only its slot
    EntityId id;
    Inspection inspection;
} Inspected;

/// All zeroes has inspected nothing.
typedef struct {
    ARRAY(Inspected) bodies;  // at most MAX_PLAYERS
    ARRAY(uint8_t) places;    // by entity: 1 + its index in `bodies`, and 0 between passes
} Inspector;

static inline bool interest_inspects(Interest interest) {
    return interest.inspects && interest.slot < MAX_SLOTS;
}

/// Of a living entity: all but its contacts, joints and bonds.
Inspection inspect_body(const Game *game, EntityId id, uint32_t slot);

/// Replaces the inspections with those that the interests ask for.
void inspector_inspect(Inspector *inspector, const Game *game, const Interest *interests,
                       size_t count, SlotMap slots);

/// NULL when the last pass did not cover that slot.
const Inspected *inspector_find(const Inspector *inspector, uint32_t slot);

void inspector_free(Inspector *inspector);
