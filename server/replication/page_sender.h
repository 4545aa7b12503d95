// Sends one client the lab's readings, a page at a time. Pages are paid for from the budget of its
// updates: they have a share of it for certain, and whatever the updates leave.
#pragma once

#include "server/lab/measurement/reporter.h"
#include "server/replication/stream.h"

/// All zeroes is a client that has never been interested.
typedef struct {
    Reporter *reporter;
    Bucket share;        // of bytes
    bool had_leftovers;  // on the last turn
} PageSender;

/// What one turn's pages are made from, and where they go.
typedef struct {
    Instruments *instruments;
    Subscriber subscriber;
    uint16_t world_number;
    Stream *stream;
    Message *scratch;
    Outbox *outbox;
    Nanoseconds now;
} PageTurn;

/// Makes it all zeroes again, as it must be for another world.
void page_sender_clear(PageSender *sender);

/// Call it before the turn's updates. Returns false while a page waits for the budget, which the
/// updates must then leave alone.
bool page_sender_spend_share(PageSender *sender, const PageTurn *turn);

/// Call it after them.
void page_sender_spend_leftovers(PageSender *sender, const PageTurn *turn);
