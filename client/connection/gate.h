// Stands between the transport and a client's session, free of I/O: it makes the handshake, and
// then seals what passes. Its receive and update take the place of the session's own.
#pragma once

#include "client/session/session.h"
#include "common/base/error.h"
#include "common/net/handshake.h"

typedef struct ClientGate ClientGate;

/// Why a connection ended.
typedef struct {
    uint32_t disconnect_reason;
    bool is_server_open;  // it could not prove the password, and lets in those who give none
    Error reason;         // without the server's address
} Ending;

/// Borrows the session. `password` is a player's or an admin's, or NULL or "" for none; a server
/// that cannot prove it is sent nothing of the session's. The caller owns the gate.
ClientGate *client_gate_create(ClientSession *session, const char *password);

/// Accepts NULL.
void client_gate_destroy(ClientGate *gate);

/// Also refuses a server that proves less than this. Call it before anything is received.
void client_gate_require(ClientGate *gate, Trust least);

/// Takes one datagram from the server, which may hold anything.
void client_gate_receive(ClientGate *gate, const uint8_t *bytes, size_t size, Nanoseconds now);

/// Updates the session, and adds what is due to `outbox`, ready to send.
void client_gate_update(ClientGate *gate, Nanoseconds now, Outbox *outbox);

/// The transport has connected, and lost any hello before this: the next is due at once.
void client_gate_connected(ClientGate *gate);

/// TRUST_NONE until the server has proved enough.
Trust client_gate_trust(const ClientGate *gate);

/// The server has answered, and not proved the password. That answer may have been a guess at it,
/// so only a person may decide to offer it again.
bool client_gate_has_refused(const ClientGate *gate);

/// Once the session has ended, or the gate has refused. After a refusal the farewell is
/// DISCONNECT_WRONG_PASSWORD, whatever the server went on to say.
Ending client_gate_ending(const ClientGate *gate);
