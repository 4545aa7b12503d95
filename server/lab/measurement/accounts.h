// The ledger's entries for the last LEDGER_TICKS ticks of the world.
#pragma once

#include "common/protocol/readings.h"
#include "server/game/tick_result.h"
#include "server/lab/measurement/audit.h"

typedef struct {
    uint64_t serial;  // from 1, and never reused, as a tick is after a rewind
    LedgerEntry entry;
} Posting;

/// All zeroes is closed, and empty.
typedef struct {
    bool is_open;
    uint64_t tick;  // of LabTime: the last that was shown
    uint64_t last_serial;
    ARRAY(Posting) postings;  // oldest first
    Audit audit;
    float overlap;  // m: the deepest, when it was last measured
} Accounts;

/// Call it for every showing, or else close them.
void accounts_show(Accounts *accounts, const TickResult *tick_result);

/// Forgets the entries. The next showing opens them again.
void accounts_close(Accounts *accounts);

void accounts_free(Accounts *accounts);
