// Stands between the transport and a client's session, free of I/O: it makes the handshake, and
// then seals what passes. Its receive and update take the place of the session's own.
#pragma once

#include "client/session/session.h"
#include "common/secure/handshake.h"

typedef struct ClientGate ClientGate;

/// Borrows the session. `password` is a player's or an admin's, or NULL or "" for none. `seed`
/// decides the keys: secret, and new for each connection. The caller owns the gate.
ClientGate *client_gate_create(ClientSession *session, const char *password,
                               const uint8_t seed[SEED_BYTES]);

/// Accepts NULL.
void client_gate_destroy(ClientGate *gate);

/// Takes one datagram from the server, which may hold anything.
void client_gate_receive(ClientGate *gate, const uint8_t *bytes, size_t size, Nanoseconds now);

/// Updates the session, and adds what is due to `outbox`, ready to send.
void client_gate_update(ClientGate *gate, Nanoseconds now, Outbox *outbox);

/// The transport has connected, and lost any hello before this: the next is due at once.
void client_gate_connected(ClientGate *gate);

Trust client_gate_trust(const ClientGate *gate);
