// A game, its instruments, and one player's readings of them, joined by pages alone.
#pragma once

#include "client/session/readings.h"
#include "common/math/random.h"
#include "server/lab/measurement/reporter.h"
#include "tests/server/game/load.h"

typedef struct {
    Game game;
    Instruments *instruments;
    Reporter *reporter;
    Readings *readings;
    Subscriber subscriber;

    // The link, which a test may change.
    uint32_t page_size;
    int ticks_per_page;
    float loss;

    Random random;
    int ticks;
    size_t bytes_sent;
} ReadingsFixture;

/// Entities have the slots from FIRST_BODY_SLOT, shots too.
static inline uint32_t slot_of_entity(EntityId id) {
    return FIRST_BODY_SLOT + id;
}

SlotMap fixture_slots(void);

/// The player is at the scene's start view, and has been shown the world before its first step.
void fixture_open(ReadingsFixture *fixture, const char *json, Interest interest);
void fixture_close(ReadingsFixture *fixture);

void fixture_set_interest(ReadingsFixture *fixture, Interest interest);

/// One tick of the host. TICK_STEPPED steps the game, and the others are a pause.
void fixture_tick(ReadingsFixture *fixture, TickChange change);

void fixture_run(ReadingsFixture *fixture, int steps);
void fixture_pause(ReadingsFixture *fixture, int ticks);

/// Runs up to `tick`, and pauses until the readings of that have had time to arrive.
void fixture_stop_at(ReadingsFixture *fixture, uint64_t tick);

/// These fail the test when the player has none.
const LedgerEntry *fixture_entry(const ReadingsFixture *fixture, uint64_t tick);
const Inspection *fixture_inspect(ReadingsFixture *fixture, EntityId id);

/// No entry that the player has may be above its allowance.
void assert_no_energy_from_nothing(const ReadingsFixture *fixture);
