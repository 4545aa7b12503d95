// The ledger's entries for the last LEDGER_TICKS ticks of the world.
#pragma once

#include "common/protocol/readings.h"
#include "server/game/tick_result.h"
#include "server/lab/measurement/audit.h"

typedef struct {
    uint64_t serial;  // from 1, and never reused, as a tick is after a rewind
    LedgerEntry entry;
} NumberedEntry;

/// All zeroes is closed, and empty.
typedef struct {
    bool is_open;
    uint64_t tick;  // of LabTime: at the last update
    uint64_t last_serial;
    ARRAY(NumberedEntry) entries;  // oldest first
    Audit audit;
    float overlap;  // m: the deepest, when it was last measured
} LedgerHistory;

/// Call it on every tick, or else close it.
void ledger_history_update(LedgerHistory *ledger, const TickResult *tick_result);

/// Forgets the entries. The next update opens it again.
void ledger_history_close(LedgerHistory *ledger);

void ledger_history_free(LedgerHistory *ledger);
