// One direction of a link that delays, loses and repeats messages, on the caller's time.
#pragma once

#include "common/math/random.h"
#include "common/protocol/outbox.h"
#include "common/protocol/time.h"

typedef struct {
    double lag;         // ms added to the round trip: half of it each way
    double jitter;      // ms by which each message may be early or late, which reorders them
    double loss;        // percent of messages, each way
    double duplicates;  // the same
} LinkFaults;

typedef struct {
    Nanoseconds due;
    uint64_t number;  // keeps the order of those that are due at once
    Datagram datagram;
} Delayed;

/// Set `faults` and `random`, and leave the rest zero. The faults may change at any time.
typedef struct {
    LinkFaults faults;
    Random random;
    uint64_t queued;
    ARRAY(Delayed) queue;  // in no order
} SimulatedLink;

/// Like a router, the link drops what it has no room for.
void simulated_link_send(SimulatedLink *link, const Datagram *datagram, Nanoseconds now);

/// Takes out the message that has been due for longest. Returns false when none is.
bool simulated_link_receive(SimulatedLink *link, Nanoseconds now, Datagram *datagram);

void simulated_link_free(SimulatedLink *link);
