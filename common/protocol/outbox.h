// Messages that a session wants sent. None is sent reliably: the sessions repeat what matters.
#pragma once

#include <stdint.h>

#include "common/base/array.h"
#include "common/protocol/limits.h"

/// Why a connection was closed. The numbers never change, so that every version can read them.
typedef enum {
    FAREWELL_NONE = 0,
    FAREWELL_LEFT = 1,
    FAREWELL_SERVER_STOPPED = 2,
    FAREWELL_SERVER_FULL = 3,
    FAREWELL_CLIENT_TOO_OLD = 4,
    FAREWELL_SERVER_TOO_OLD = 5,
    FAREWELL_SILENCE = 6,
    FAREWELL_SMALL_MTU = 7,
    FAREWELL_WRONG_PASSWORD = 8,
    FAREWELL_KICKED = 9,
    FAREWELL_BANNED = 10,
    FAREWELL_CROWDED_ADDRESS = 11,
    FAREWELL_TOO_MANY_JOINS = 12,
    FAREWELL_FLOODING = 13,
    FAREWELL_REPLACED = 14,  // by a later connection of the same player
} Farewell;

typedef struct {
    uint32_t peer;      // the server's number for the connection; 0 on a client
    Farewell farewell;  // when set there are no bytes: close the connection, with this reason
    uint32_t size;
    uint8_t bytes[MAX_DATAGRAM_BYTES];
} Datagram;

/// Whoever sends the messages clears it.
typedef ARRAY(Datagram) Outbox;

/// Adds an empty message, which is valid until the next is added.
Datagram *outbox_add(Outbox *outbox, uint32_t peer);
