// A server and a client on a perfect link. One, the victim, is whole. The other has a real session,
// but its handshake and cipher are here, so that it can encrypt any bytes and alter what it says.
#pragma once

#include "client/connection/secure_channel.h"
#include "server/session/admission/admission.h"
#include "server/timeline/recording/bytes.h"

typedef enum { VICTIM_SERVER, VICTIM_CLIENT } Victim;

typedef struct {
    Victim victim;
    Nanoseconds now;
    const char *password;  // the client's

    Game game;
    GameCommands commands;
    bool is_paused, has_jumped;
    Sessions *sessions;
    ClientSession *client;
    Admission *server_admission;  // one of these two is NULL
    SecureChannel *client_channel;
    Outbox up, down;

    // The other side's handshake and cipher.
    Offer offer;
    Cipher cipher;
    bool has_cipher;
    bool is_muted;      // its session's messages are dropped
    Bytes patch;        // XORed into the next that it sends, which grows to fit
    Bytes *transcript;  // if set, gets each of its session's messages as a block
} Duel;

/// The server's passwords. With none, it is open.
#define DUEL_PASSWORD "player"
#define DUEL_ADMIN_PASSWORD "admin"

Duel *duel_create(Victim victim, bool is_locked, const char *password);
void duel_destroy(Duel *duel);

/// Runs both sides for a tick, and checks the server's commands and events.
void duel_tick(Duel *duel);

/// Checks what the client shows, which costs far more than a tick.
void duel_check_client(Duel *duel);

/// Gives the victim a datagram as it is.
void duel_send_raw(Duel *duel, const uint8_t *bytes, size_t size);

/// Gives the victim a properly encrypted message, once there are keys.
void duel_send_encrypted(Duel *duel, const uint8_t *bytes, size_t size);

/// Drops the connection, and makes another with a new client.
void duel_reconnect(Duel *duel);

void duel_change_world(Duel *duel);
