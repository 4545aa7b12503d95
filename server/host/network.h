// A server's way to its clients: the transport, admission and the sessions, joined together.
#pragma once

#include "common/net/discovery/beacon.h"
#include "server/host/host_flags.h"
#include "server/host/monitor/event_log.h"
#include "server/session/admission/admission.h"
#include "server/session/senders.h"

/// It must not move. The console may change the address and the players' password.
typedef struct {
    Transport *transport;
    Admission *admission;
    Sessions *sessions;
    Senders senders;
    Beacon beacon;
    EventLog event_log;

    Name name, scene_name;
    Address address;
    Password password, admin_password;
    uint32_t max_players;
} Network;

/// Takes the port. Nobody is served until network_start.
bool network_open(Network *network, const HostFlags *flags, Error *error);
void network_start(Network *network, const HostFlags *flags, const Game *game);

/// Tells the clients that the server has stopped, and lets the port go.
void network_close(Network *network);

/// Accepts all zeroes.
void network_destroy(Network *network);

/// The main thread's.
static inline Outbox *network_outbox(Network *network) {
    return &network->senders.items[0].outbox;
}

void network_receive(Network *network, Nanoseconds now);

/// Gathers what senders_run then makes each client's update from, with the acknowledgements that
/// came during the step.
void network_take_snapshot(Network *network, const TickResult *result, Nanoseconds now);

/// Encrypts and sends what is in the outboxes.
void network_send(Network *network, Nanoseconds now);

/// As sessions_take_event, and logs it.
bool network_take_event(Network *network, SessionEvent *event, Nanoseconds now);

/// Tells the players what the scene is called, without the folders of its path.
void network_name_scene(Network *network, const char *path);

/// Tells those who look for servers on the LAN how this one stands.
void network_advertise(Network *network, Mode mode);

/// Logs where it listens, and for whom. Scripts and the hosting client read that line.
void network_log_address(const Network *network, const Game *game);
