// One direction of a link that delays, loses and repeats messages, on the caller's time.
#pragma once

typedef struct {
    double lag;         // ms added to the round trip: half of it each way
    double jitter;      // ms by which each message may be early or late, which reorders them
    double loss;        // percent of messages, each way
    double duplicates;  // the same
} LinkFaults;
