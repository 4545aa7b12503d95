// What the measurements need to know of the network: who wants readings, and what bodies are
// called.
#pragma once

#include "common/protocol/messages.h"
#include "server/game/game.h"

/// A player who has asked for readings.
typedef struct {
    Interest interest;  // one of those that the instruments were last given
    Pose camera;
    Lens lens;
} Subscriber;

/// Between entities and their network slots. It is used only during the call that it is given to.
typedef struct {
    const void *context;
    /// Of a living entity. NO_SLOT for one that goes unseen.
    uint32_t (*slot_of)(const void *context, EntityId id);
    /// Returns false when nothing is in `slot`, which may be any number. The entity may be dead.
    bool (*entity_in)(const void *context, uint32_t slot, EntityId *id);
} SlotMap;
