// A server's answers to those who look for one on the LAN.
#pragma once

#include "common/net/discovery/status.h"
#include "common/net/transport/transport.h"
#include "common/protocol/bucket.h"

enum {
    REPLIES_PER_SECOND = 256,  // in all
    REPLIES_PER_SECOND_PER_SOURCE = 16,
    SOURCE_BUCKETS = 251,  // a prime, so that neighbours on a subnet seldom share one
};

/// All zeroes is one that has not been set.
typedef struct {
    StatusReply reply;
    Bucket all, sources[SOURCE_BUCKETS];
} Beacon;

/// From now on a listening `transport` answers with `status`. Cheap enough for every tick. The
/// beacon must stay where it is until the transport is closed.
void beacon_set(Beacon *beacon, Transport *transport, const ServerStatus *status);

/// The size of the reply to a datagram from the IPv4 address `source`, or 0 if it gets none.
size_t beacon_answer(Beacon *beacon, uint32_t source, const uint8_t *bytes, size_t size,
                     Nanoseconds now, uint8_t reply[STATUS_QUERY_BYTES]);
