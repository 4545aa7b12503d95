// Sorts datagrams before ENet reads them, so that it sees only the commands that we need.
#pragma once

#include <stddef.h>
#include <stdint.h>

typedef enum {
    DATAGRAM_FOREIGN,  // nothing that our programs would send
    DATAGRAM_REQUEST,  // for a new connection
    DATAGRAM_ORDINARY,
} DatagramKind;

/// Foreign ones include any with a reliable, a sequenced or a split message, which ENet would queue
/// in memory that none of its limits count, and any that would draw a heap of acknowledgements.
DatagramKind classify_datagram(const uint8_t *bytes, size_t size);
