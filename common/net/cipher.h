// Encrypts and authenticates the messages of one connection, with ChaCha20-Poly1305:
//
//     | the counter's low 16 bits | the message, encrypted | tag, 16 bytes |
#pragma once

#include <stddef.h>

#include "common/protocol/acks.h"
#include "common/protocol/outbox.h"

enum { CIPHER_KEY_BYTES = 32 };

/// One side's view. Counters are kept whole, so no nonce comes twice however often the wire's wrap.
typedef struct {
    uint8_t sending_key[CIPHER_KEY_BYTES], receiving_key[CIPHER_KEY_BYTES];
    int64_t next;
    Acks received;
} Cipher;

typedef enum {
    CIPHER_DECRYPTED,
    CIPHER_STALE,   // genuine, but a repeat or too old to tell
    CIPHER_FORGED,  // altered, or not made with this key
} CipherOutcome;

Cipher cipher_start(const uint8_t sending_key[CIPHER_KEY_BYTES],
                    const uint8_t receiving_key[CIPHER_KEY_BYTES], uint16_t first_counter);

/// Encrypts a message of at most MAX_MESSAGE_BYTES in place, which adds CIPHER_OVERHEAD_BYTES.
void cipher_encrypt(Cipher *cipher, Datagram *datagram);

/// Takes any bytes. Only CIPHER_DECRYPTED changes the cipher, and fills in `message`.
CipherOutcome cipher_decrypt(Cipher *cipher, const uint8_t *bytes, size_t size, Datagram *message);
