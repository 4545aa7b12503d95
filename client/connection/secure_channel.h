// The client's side of the handshake, and then the encryption of its session's messages. It does no
// I/O. Call its receive and update in place of the session's own.
#pragma once

#include "client/session/session.h"
#include "common/base/error.h"
#include "common/net/handshake.h"

typedef struct SecureChannel SecureChannel;

/// Why a connection ended.
typedef struct {
    uint32_t disconnect_reason;
    bool is_server_open;  // it could not prove the password, and lets in those who give none
    Error reason;         // without the server's address
} Disconnection;

/// Borrows the session. `password` is a player's or an admin's, or NULL or "" for none; a server
/// that cannot prove it is sent nothing of the session's. The caller owns the channel.
SecureChannel *secure_channel_create(ClientSession *session, const char *password);

/// Accepts NULL.
void secure_channel_destroy(SecureChannel *channel);

/// Also refuses a server that proves less than this. Call it before anything is received.
void secure_channel_require(SecureChannel *channel, Trust required);

/// Takes one datagram from the server, which may hold anything.
void secure_channel_receive(SecureChannel *channel, const uint8_t *bytes, size_t size,
                            Nanoseconds now);

/// Updates the session, and adds what is due to `outbox`, ready to send.
void secure_channel_update(SecureChannel *channel, Nanoseconds now, Outbox *outbox);

/// The transport has connected, and lost any hello before this: the next is due at once.
void secure_channel_connected(SecureChannel *channel);

/// TRUST_NONE until the server has proved enough.
Trust secure_channel_trust(const SecureChannel *channel);

/// The server has answered, and not proved the password. That answer may have been a guess at it,
/// so only a person may decide to offer it again.
bool secure_channel_has_refused(const SecureChannel *channel);

/// Once the session has ended, or the channel has refused. After a refusal the reason is
/// DISCONNECT_WRONG_PASSWORD, whatever the server went on to say.
Disconnection secure_channel_disconnection(const SecureChannel *channel);
