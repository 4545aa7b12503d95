// What is measured of one world, once for all the players who want it. On each tick of the host:
//
//     instruments_update(instruments, &tick_result, interests, count, slots);
//     reporter_fill(...), for each of those players, on any threads
#pragma once

#include <stdatomic.h>

#include "server/game/tick_result.h"
#include "server/lab/measurement/audit.h"
#include "server/lab/measurement/counter_history.h"
#include "server/lab/measurement/inspector.h"
#include "server/lab/measurement/world_bonds.h"
#include "server/lab/measurement/world_marks.h"

/// Sightings that all the reporters together may begin to rank in one tick. The others wait.
enum { RANKED_PER_TICK = 100000 };

/// Ticks after which what has not changed is said again, in case it was lost.
enum { REPEAT_TICKS = 15 };

#define BITS_PER_TICK(kbit_s) ((kbit_s)*1000.0f / TICKS_PER_SECOND)

typedef struct {
    uint64_t serial;  // from 1, and never reused, as a tick is after a rewind
    LedgerEntry entry;
} NumberedEntry;

/// The entries for the last LEDGER_TICKS ticks of the world. All zeroes is closed, and empty.
typedef struct {
    bool is_open;
    uint64_t tick;  // of LabTime: at the last update
    uint64_t last_serial;
    ARRAY(NumberedEntry) entries;  // oldest first
    Audit audit;
    float overlap;  // m: the deepest, when it was last measured
} LedgerHistory;

/// Times are by `now`. The reporters read it, and between two updates change only `ranked_count`.
typedef struct {
    int64_t now;  // counts the host's ticks
    LabTime time;
    int64_t changed_at;  // when the world last did, or went unwatched
    bool is_still;       // it is paused, or nothing moved in its last step
    bool has_moved;      // in its last step
    int64_t stepped_at;  // or jumped, or went unwatched: a load may shift though nothing moves

    WorldMarks marks;
    int64_t gathered_at;
    int64_t survey_interval;  // ticks from one gathering to the next, while the world changes
    uint64_t survey_tick;     // of LabTime
    atomic_size_t ranked_count;

    WorldBonds bonds;  // empty while nobody asks for them
    int64_t bonds_at;

    Inspector inspector;
    int64_t inspected_at;

    LedgerHistory ledger;

    CounterHistory counters;
    Shortfalls shortfalls;
} Instruments;

/// Whether what was gathered is likely to stay true, and is worth telling in full.
static inline bool instruments_survey_lasts(const Instruments *instruments) {
    return instruments->is_still && instruments->gathered_at >= instruments->changed_at;
}

/// The caller owns them. Another world needs new ones, and new reporters.
Instruments *instruments_create(void);

/// Accepts NULL.
void instruments_destroy(Instruments *instruments);

/// Call it on every tick, with the interests of at most MAX_PLAYERS players. With none, or only
/// empty ones, it does not look at the world.
void instruments_update(Instruments *instruments, const TickResult *tick_result,
                        const Interest *interests, size_t count, SlotMap slots);
