// Messages that a session wants sent. None is sent reliably: the sessions repeat what matters.
#pragma once

#include <stdint.h>

#include "common/base/array.h"
#include "common/protocol/disconnect_reason.h"
#include "common/protocol/limits.h"

typedef struct {
    uint32_t peer;  // the server's number for the connection; 0 on a client
    // When it is set there are no bytes: close the connection, with this reason.
    DisconnectReason disconnect_reason;
    uint32_t size;
    uint8_t bytes[MAX_DATAGRAM_BYTES];
} Datagram;

/// Whoever sends the messages clears it.
typedef ARRAY(Datagram) Outbox;

/// Adds an empty message, which is valid until the next is added.
static inline Datagram *outbox_add(Outbox *outbox, uint32_t peer) {
    array_reserve(outbox, outbox->count + 1);
    Datagram *datagram = &outbox->items[outbox->count++];
    datagram->peer = peer;
    datagram->disconnect_reason = DISCONNECT_NONE;
    datagram->size = 0;
    return datagram;
}
