// One round trip, by which a client and a server that share a password come to share keys. The
// method is CPace (Haase and Labrique, 2018) over ristretto255: what travels lets nobody test
// guesses offline. docs/protocol.md gives every byte.
#pragma once

#include "common/net/cipher.h"

enum { SHARE_BYTES = 32, PROOF_BYTES = 16 };

enum { HANDSHAKE_HELLO = 1, HANDSHAKE_ANSWER = 2 };

/// A server answers each hello twice over, once for each of its passwords.
typedef enum { ROLE_PLAYER, ROLE_ADMIN, ROLE_COUNT } Role;

/// Client to server, as it travels. Every version's begins with the first two fields.
typedef struct {
    uint8_t kind, version[2];
    uint8_t nonce[32];
    uint8_t open_share[SHARE_BYTES];      // for a server that has no password
    uint8_t password_share[SHARE_BYTES];  // zeroes for none
} HandshakeHello;

/// Server to client, as it travels.
typedef struct {
    uint8_t kind, first_counter[2];
    struct {
        uint8_t share[SHARE_BYTES], proof[PROOF_BYTES];  // zeroes for a role that is refused
    } roles[ROLE_COUNT];
} HandshakeAnswer;

/// All that is kept of a password.
typedef struct {
    bool is_set;
    uint8_t digest[64];
} Secret;

/// NULL and "" are no password.
Secret secret_from(const char *password);

/// Overwrites keys that are no longer needed.
void secret_wipe(void *secret, size_t size);

// ---- The client ----

typedef struct {
    HandshakeHello hello;
    uint8_t open_scalar[32], password_scalar[32];
} Offer;

/// What the server has shown that it knows, from the least to the most.
typedef enum {
    TRUST_NONE,    // there are no keys
    TRUST_OPEN,    // no password: the traffic is encrypted, but the server could be anyone
    TRUST_PLAYER,  // the client's password, as its players'
    TRUST_ADMIN,   // the client's password, as its admins'
} Trust;

/// Each connection needs a new offer.
Offer handshake_offer(const Secret *secret);

/// Fills in `cipher` unless it returns TRUST_NONE. Wipes the offer's scalars, since every further
/// answer would give a false server more guesses. Anyone can earn TRUST_OPEN, so a caller that gave
/// a password must not use that cipher.
Trust handshake_accept(Offer *offer, const HandshakeAnswer *answer, Cipher *cipher);

// ---- The server ----

/// Returns false when the bytes are no hello of any version.
bool handshake_read_version(const uint8_t *bytes, size_t size, uint16_t *version);

bool handshake_offers_password(const HandshakeHello *hello);

/// An answer that refuses both roles.
HandshakeAnswer handshake_begin_answer(uint16_t first_counter);

/// Answers for one role, which is open to anyone if `secret` is not set. Returns false, and leaves
/// the role refused, when the hello has no valid share for it.
bool handshake_answer_role(const HandshakeHello *hello, Role role, const Secret *secret,
                           HandshakeAnswer *answer, Cipher *cipher);
