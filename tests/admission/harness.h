// The server's admission, clients' secure channels and both sessions, over simulated links and on
// simulated time. No socket is opened: the addresses are only numbers.
#pragma once

#include "client/connection/secure_channel.h"
#include "server/session/admission/admission.h"
#include "tests/network/worlds.h"

#define ADDRESS(number) (UINT32_C(0x0a000000) + (uint32_t)(number))

typedef struct {
    uint32_t peer;
    ClientSession *session;  // NULL for a peer that is not in use
    SecureChannel *channel;
    SimulatedLink up, down;
    DisconnectReason disconnect_reason;
    Datagram last_sent;
} HarnessClient;

typedef struct {
    Rig *rig;  // for its game, sessions, time and tap
    Admission *admission;
    HarnessClient clients[MAX_PLAYERS + SPARE_PEERS];
    Outbox outbox;
} Harness;

Harness *harness_create(AdmissionConfig config);
void harness_destroy(Harness *harness);

/// Connects a new client as the first free peer.
HarnessClient *harness_connect(Harness *harness, uint32_t address, const char *password,
                               LinkFaults faults);
void harness_disconnect(Harness *harness, HarnessClient *client);

void harness_run(Harness *harness, int ticks);

/// Runs until the client plays, which gives DISCONNECT_NONE, or is dismissed.
DisconnectReason harness_settle(Harness *harness, HarnessClient *client);

/// Connects over a good link, settles and disconnects.
DisconnectReason harness_try_joining(Harness *harness, uint32_t address, const char *password);

/// Hands the server a datagram as if from the client.
void harness_deliver(Harness *harness, const HarnessClient *client, const Datagram *datagram);
