#include "common/net/handshake.h"

#include <assert.h>
#include <string.h>

#include <sodium.h>

static_assert(sizeof(HandshakeHello) == 99 && sizeof(HandshakeAnswer) == 99,
              "both travel as they lie in memory, and an answer is no larger than its hello");

enum { HASH_BYTES = crypto_hash_sha512_BYTES };

/// What both sides know of one role once they agree.
typedef struct {
    HandshakeHello hello;
    uint8_t first_counter[2], role;
    uint8_t server_share[SHARE_BYTES], shared_point[SHARE_BYTES];
} Transcript;

static void hash(uint8_t out[HASH_BYTES], const char *label, const void *bytes, size_t size) {
    crypto_hash_sha512_state state;
    crypto_hash_sha512_init(&state);
    crypto_hash_sha512_update(&state, (const uint8_t *)label, strlen(label));
    crypto_hash_sha512_update(&state, bytes, size);
    crypto_hash_sha512_final(&state, out);
}

Secret secret_from(const char *password) {
    // Every use of the library comes after this, which picks its code for the CPU.
    if (sodium_init() < 0) abort();
    if (!password) password = "";
    Secret secret = {.is_set = password[0] != '\0'};
    hash(secret.digest, "topple password", password, strlen(password));
    return secret;
}

void secret_wipe(void *secret, size_t size) {
    sodium_memzero(secret, size);
}

/// A random multiple of a point that only those who know the password can find.
static void make_share(const HandshakeHello *hello, const Secret *secret, uint8_t scalar[32],
                       uint8_t share[SHARE_BYTES]) {
    uint8_t input[sizeof hello->nonce + HASH_BYTES], wide[HASH_BYTES], generator[SHARE_BYTES];
    memcpy(input, hello->nonce, sizeof hello->nonce);
    memcpy(input + sizeof hello->nonce, secret->digest, HASH_BYTES);
    hash(wide, "topple generator", input, sizeof input);
    crypto_core_ristretto255_from_hash(generator, wide);
    crypto_core_ristretto255_scalar_random(scalar);
    sodium_memzero(wide, sizeof wide);
    // It fails only if a hash comes out as zero.
    if (crypto_scalarmult_ristretto255(share, scalar, generator) != 0) abort();
}

/// Gives the client's key and then the server's. Returns false for a share that is no point, or is
/// the identity, whose multiples anyone knows.
static bool agree(const HandshakeHello *hello, const HandshakeAnswer *answer, Role role,
                  const uint8_t scalar[32], const uint8_t other_share[SHARE_BYTES],
                  uint8_t keys[HASH_BYTES], uint8_t proof[HASH_BYTES]) {
    Transcript transcript = {.hello = *hello, .role = (uint8_t)role};
    memcpy(transcript.first_counter, answer->first_counter, sizeof transcript.first_counter);
    memcpy(transcript.server_share, answer->roles[role].share, SHARE_BYTES);
    if (crypto_scalarmult_ristretto255(transcript.shared_point, scalar, other_share) != 0)
        return false;
    hash(keys, "topple keys", &transcript, sizeof transcript);
    hash(proof, "topple proof", &transcript, sizeof transcript);
    sodium_memzero(&transcript, sizeof transcript);
    return true;
}

static uint16_t read_u16(const uint8_t *bytes) {
    return (uint16_t)(bytes[0] | bytes[1] << 8);
}

// ---- The client ----

Offer handshake_offer(const Secret *secret) {
    Offer offer = {.hello = {.kind = HANDSHAKE_HELLO,
                             .version = {PROTOCOL_VERSION & 0xff, PROTOCOL_VERSION >> 8}}};
    HandshakeHello *hello = &offer.hello;
    randombytes_buf(hello->nonce, sizeof hello->nonce);
    Secret none = secret_from(NULL);
    make_share(hello, &none, offer.open_scalar, hello->open_share);
    if (secret->is_set) make_share(hello, secret, offer.password_scalar, hello->password_share);
    return offer;
}

static bool try_role(const Offer *offer, const HandshakeAnswer *answer, Role role,
                     const uint8_t scalar[32], Cipher *cipher) {
    uint8_t keys[HASH_BYTES], proof[HASH_BYTES];
    bool opens = agree(&offer->hello, answer, role, scalar, answer->roles[role].share, keys, proof)
                 && crypto_verify_16(proof, answer->roles[role].proof) == 0;
    if (opens)
        *cipher = cipher_start(keys, keys + CIPHER_KEY_BYTES, read_u16(answer->first_counter));
    sodium_memzero(keys, sizeof keys);
    return opens;
}

static Trust try_roles(const Offer *offer, const HandshakeAnswer *answer, Cipher *cipher) {
    if (handshake_offers_password(&offer->hello)) {
        if (try_role(offer, answer, ROLE_ADMIN, offer->password_scalar, cipher)) return TRUST_ADMIN;
        if (try_role(offer, answer, ROLE_PLAYER, offer->password_scalar, cipher))
            return TRUST_PLAYER;
    }
    return try_role(offer, answer, ROLE_PLAYER, offer->open_scalar, cipher) ? TRUST_OPEN
                                                                            : TRUST_NONE;
}

Trust handshake_accept(Offer *offer, const HandshakeAnswer *answer, Cipher *cipher) {
    Trust trust = try_roles(offer, answer, cipher);
    sodium_memzero(offer->open_scalar, sizeof offer->open_scalar);
    sodium_memzero(offer->password_scalar, sizeof offer->password_scalar);
    return trust;
}

// ---- The server ----

bool handshake_read_version(const uint8_t *bytes, size_t size, uint16_t *version) {
    if (size < offsetof(HandshakeHello, nonce) || bytes[0] != HANDSHAKE_HELLO) return false;
    *version = read_u16(bytes + 1);
    return true;
}

bool handshake_offers_password(const HandshakeHello *hello) {
    return !sodium_is_zero(hello->password_share, SHARE_BYTES);
}

HandshakeAnswer handshake_begin_answer(uint16_t first_counter) {
    return (HandshakeAnswer){
        .kind = HANDSHAKE_ANSWER,
        .first_counter = {(uint8_t)first_counter, (uint8_t)(first_counter >> 8)}};
}

bool handshake_answer_role(const HandshakeHello *hello, Role role, const Secret *secret,
                           HandshakeAnswer *answer, Cipher *cipher) {
    uint8_t scalar[32], keys[HASH_BYTES], proof[HASH_BYTES];
    make_share(hello, secret, scalar, answer->roles[role].share);
    bool is_valid = agree(hello, answer, role, scalar,
                          secret->is_set ? hello->password_share : hello->open_share, keys, proof);
    if (is_valid) {
        memcpy(answer->roles[role].proof, proof, PROOF_BYTES);
        *cipher = cipher_start(keys + CIPHER_KEY_BYTES, keys, read_u16(answer->first_counter));
    } else {
        memset(answer->roles[role].share, 0, SHARE_BYTES);
    }
    sodium_memzero(scalar, sizeof scalar);
    sodium_memzero(keys, sizeof keys);
    return is_valid;
}
