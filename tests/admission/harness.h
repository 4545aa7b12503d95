// Both gates and both sessions, joined by bad links on simulated time. No socket is opened: the
// addresses are only numbers.
#pragma once

#include "client/connection/secure_channel.h"
#include "server/session/admission/admission.h"
#include "tests/network/worlds.h"

#define ADDRESS(number) (UINT32_C(0x0a000000) + (uint32_t)(number))

typedef struct {
    uint32_t peer;
    ClientSession *session;  // NULL for a peer that is not in use
    SecureChannel *admission;
    SimulatedLink up, down;
    DisconnectReason disconnect_reason;
    Datagram last_sent;
} Caller;

typedef struct {
    Rig *rig;  // for its game, sessions, time and tap
    Admission *admission;
    Caller callers[MAX_PLAYERS + SPARE_PEERS];
    Outbox outbox;
} Harness;

Harness *harness_create(AdmissionConfig config);
void harness_destroy(Harness *harness);

/// Connects a new client as the first free peer.
Caller *harness_call(Harness *harness, uint32_t address, const char *password, LinkFaults faults);
void harness_hang_up(Harness *harness, Caller *caller);

void harness_run(Harness *harness, int ticks);

/// Runs until the caller plays, which gives DISCONNECT_NONE, or is dismissed.
DisconnectReason harness_settle(Harness *harness, Caller *caller);

/// Calls over a good link, settles and hangs up.
DisconnectReason harness_visit(Harness *harness, uint32_t address, const char *password);

/// Hands the server a datagram as if from the caller.
void harness_deliver(Harness *harness, const Caller *caller, const Datagram *datagram);
