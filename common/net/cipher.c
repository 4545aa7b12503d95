#include "common/net/cipher.h"

#include <assert.h>
#include <string.h>

#include <sodium.h>

enum { COUNTER_BYTES = 2 };

static_assert(SEAL_BYTES == COUNTER_BYTES + crypto_aead_chacha20poly1305_ietf_ABYTES,
              "the bandwidth budget counts on this size");

typedef struct {
    uint8_t bytes[crypto_aead_chacha20poly1305_ietf_NPUBBYTES];
} Nonce;

static Nonce nonce_for(int64_t counter) {
    Nonce nonce = {0};
    for (size_t i = 0; i < sizeof counter; i++)
        nonce.bytes[i] = (uint8_t)((uint64_t)counter >> 8 * i);
    return nonce;
}

Seal seal_start(const uint8_t sending_key[SEAL_KEY_BYTES],
                const uint8_t receiving_key[SEAL_KEY_BYTES], uint16_t first_counter) {
    Seal seal = {.next = first_counter, .received = {first_counter - 1, UINT32_MAX}};
    memcpy(seal.sending_key, sending_key, SEAL_KEY_BYTES);
    memcpy(seal.receiving_key, receiving_key, SEAL_KEY_BYTES);
    return seal;
}

void seal_close(Seal *seal, Datagram *datagram) {
    assert(datagram->size <= MAX_MESSAGE_BYTES);
    Nonce nonce = nonce_for(seal->next++);
    uint8_t *text = memmove(datagram->bytes + COUNTER_BYTES, datagram->bytes, datagram->size);
    memcpy(datagram->bytes, nonce.bytes, COUNTER_BYTES);
    crypto_aead_chacha20poly1305_ietf_encrypt(text, NULL, text, datagram->size, NULL, 0, NULL,
                                              nonce.bytes, seal->sending_key);
    datagram->size += SEAL_BYTES;
}

SealOutcome seal_open(Seal *seal, const uint8_t *bytes, size_t size, Datagram *message) {
    if (size < SEAL_BYTES || size > MAX_DATAGRAM_BYTES) return SEAL_FORGED;
    int64_t counter = counter_expand((uint16_t)(bytes[0] | bytes[1] << 8), seal->received.newest);
    Nonce nonce = nonce_for(counter);
    if (crypto_aead_chacha20poly1305_ietf_decrypt(message->bytes, NULL, NULL, bytes + COUNTER_BYTES,
                                                  size - COUNTER_BYTES, NULL, 0, nonce.bytes,
                                                  seal->receiving_key)
        != 0)
        return SEAL_FORGED;
    if (!acks_is_new(&seal->received, counter)) return SEAL_STALE;
    acks_add(&seal->received, counter);
    message->size = (uint32_t)(size - SEAL_BYTES);
    return SEAL_OPENED;
}
