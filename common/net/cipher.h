// Encrypts and authenticates the messages of one connection, with ChaCha20-Poly1305:
//
//     | the counter's low 16 bits | the message, encrypted | tag, 16 bytes |
#pragma once

#include <stddef.h>

#include "common/protocol/acks.h"
#include "common/protocol/outbox.h"

enum { SEAL_KEY_BYTES = 32 };

/// One side's view. Counters are kept whole, so no nonce comes twice however often the wire's wrap.
typedef struct {
    uint8_t sending_key[SEAL_KEY_BYTES], receiving_key[SEAL_KEY_BYTES];
    int64_t next;
    Acks received;
} Seal;

typedef enum {
    SEAL_OPENED,
    SEAL_STALE,   // genuine, but a repeat or too old to tell
    SEAL_FORGED,  // altered, or not made with this key
} SealOutcome;

Seal seal_start(const uint8_t sending_key[SEAL_KEY_BYTES],
                const uint8_t receiving_key[SEAL_KEY_BYTES], uint16_t first_counter);

/// Seals a message of at most MAX_MESSAGE_BYTES in place, which adds SEAL_BYTES.
void seal_close(Seal *seal, Datagram *datagram);

/// Takes any bytes. Only SEAL_OPENED changes the seal, and fills in `message`'s size and bytes.
SealOutcome seal_open(Seal *seal, const uint8_t *bytes, size_t size, Datagram *message);
