// Messages that a session wants sent. None is sent reliably: the sessions repeat what matters.
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "common/protocol/limits.h"

typedef struct {
    uint32_t peer;  // the server's number for the connection; 0 on a client
    uint32_t size;
    uint8_t bytes[MAX_MESSAGE_BYTES];
} Datagram;

/// All zeroes is an empty outbox. Whoever sends the messages sets `count` back to 0.
typedef struct {
    Datagram *items;
    size_t count, capacity;
} Outbox;

/// Adds an empty message, which is valid until the next is added.
Datagram *outbox_add(Outbox *outbox, uint32_t peer);

void outbox_free(Outbox *outbox);
