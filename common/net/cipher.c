#include "common/net/cipher.h"

#include <assert.h>
#include <string.h>

#include <sodium.h>

enum { COUNTER_BYTES = 2 };

static_assert(CIPHER_OVERHEAD_BYTES == COUNTER_BYTES + crypto_aead_chacha20poly1305_ietf_ABYTES,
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

Cipher cipher_start(const uint8_t sending_key[CIPHER_KEY_BYTES],
                    const uint8_t receiving_key[CIPHER_KEY_BYTES], uint16_t first_counter) {
    Cipher cipher = {.next = first_counter, .received = {first_counter - 1, UINT32_MAX}};
    memcpy(cipher.sending_key, sending_key, CIPHER_KEY_BYTES);
    memcpy(cipher.receiving_key, receiving_key, CIPHER_KEY_BYTES);
    return cipher;
}

void cipher_encrypt(Cipher *cipher, Datagram *datagram) {
    assert(datagram->size <= MAX_MESSAGE_BYTES);
    Nonce nonce = nonce_for(cipher->next++);
    uint8_t *text = memmove(datagram->bytes + COUNTER_BYTES, datagram->bytes, datagram->size);
    memcpy(datagram->bytes, nonce.bytes, COUNTER_BYTES);
    crypto_aead_chacha20poly1305_ietf_encrypt(text, NULL, text, datagram->size, NULL, 0, NULL,
                                              nonce.bytes, cipher->sending_key);
    datagram->size += CIPHER_OVERHEAD_BYTES;
}

CipherOutcome cipher_decrypt(Cipher *cipher, const uint8_t *bytes, size_t size, Datagram *message) {
    if (size < CIPHER_OVERHEAD_BYTES || size > MAX_DATAGRAM_BYTES) return CIPHER_FORGED;
    int64_t counter = counter_expand((uint16_t)(bytes[0] | bytes[1] << 8), cipher->received.newest);
    Nonce nonce = nonce_for(counter);
    if (crypto_aead_chacha20poly1305_ietf_decrypt(message->bytes, NULL, NULL, bytes + COUNTER_BYTES,
                                                  size - COUNTER_BYTES, NULL, 0, nonce.bytes,
                                                  cipher->receiving_key)
        != 0)
        return CIPHER_FORGED;
    if (!acks_is_new(&cipher->received, counter)) return CIPHER_STALE;
    acks_add(&cipher->received, counter);
    message->size = (uint32_t)(size - CIPHER_OVERHEAD_BYTES);
    return CIPHER_DECRYPTED;
}
