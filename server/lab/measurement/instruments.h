// What is measured of one world, once for all the players who want it. On each tick of the host:
//
//     instruments_show(instruments, &showing, interests, count, slots);
//     reporter_fill(...), for each of those players, on any threads
#pragma once

#include "common/protocol/readings.h"
#include "server/game/tick_result.h"

/// How the wire names things. It is used only during the call that it is given to.
typedef struct {
    const void *context;
    /// Of a living entity. NO_SLOT for one that goes unseen.
    uint32_t (*slot_of)(const void *context, EntityId id);
    /// Returns false when nothing is in `slot`, which may be any number. The entity may be dead.
    bool (*entity_in)(const void *context, uint32_t slot, EntityId *id);
} SlotMap;

typedef struct Instruments Instruments;

/// The caller owns them. Another world needs new ones, and new reporters.
Instruments *instruments_create(void);

/// Accepts NULL.
void instruments_destroy(Instruments *instruments);

/// Call it for every showing, with the interests of at most MAX_PLAYERS players. With none, or only
/// empty ones, it does not look at the world.
void instruments_show(Instruments *instruments, const TickResult *tick_result,
                      const Interest *interests, size_t count, SlotMap slots);
