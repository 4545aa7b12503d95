#include "client/connection/connection.h"

#include <string.h>

#include "common/base/memory.h"
#include "common/net/transport/transport.h"
#include "common/system/entropy.h"

struct Connection {
    Transport *transport;
    ClientSession *session;
    SecureChannel *channel;
    Outbox outbox;
    SimulatedLink uplink, downlink;  // without faults, they pass everything on at once
};

static Identity identity_of(const JoinOptions *joining) {
    Identity identity = {.name = joining->name};
    if (memcmp(joining->token, identity.token, TOKEN_BYTES) == 0)
        entropy_fill(identity.token, TOKEN_BYTES);
    else
        memcpy(identity.token, joining->token, TOKEN_BYTES);
    return identity;
}

Connection *connection_open(const Address *server, const JoinOptions *joining, uint64_t seed,
                            Error *error) {
    Address address = *server;
    if (!transport_resolve(&address, error)) return NULL;
    Transport *transport = transport_dial(&address, error);
    if (!transport) return NULL;

    Identity identity = identity_of(joining);
    ClientSession *session = client_session_create(&identity, clock_now());

    Random random = {seed};
    Connection *connection = memory_allocate(1, sizeof *connection);
    *connection =
        (Connection){.transport = transport,
                     .session = session,
                     .channel = secure_channel_create(session, joining->password.text),
                     .uplink = {.faults = joining->faults, .random = {random_bits(&random)}},
                     .downlink = {.faults = joining->faults}};
    secure_channel_require(connection->channel, joining->least_trust);
    connection->downlink.random.state = random_bits(&random);
    return connection;
}

void connection_close(Connection *connection) {
    if (!connection) return;
    transport_close(connection->transport, DISCONNECT_LEFT);
    secure_channel_destroy(connection->channel);
    client_session_destroy(connection->session);
    array_free(&connection->outbox);
    simulated_link_free(&connection->uplink);
    simulated_link_free(&connection->downlink);
    free(connection);
}

ClientSession *connection_session(const Connection *connection) {
    return connection->session;
}

const SecureChannel *connection_channel(const Connection *connection) {
    return connection->channel;
}

static void receive_message(Connection *connection, const TransportEvent *event, Nanoseconds now) {
    Datagram datagram = {.size = (uint32_t)event->size};
    memcpy(datagram.bytes, event->bytes, event->size);
    simulated_link_send(&connection->downlink, &datagram, now);
}

static void receive(Connection *connection, Nanoseconds now) {
    for (TransportEvent event; transport_poll(connection->transport, &event);) {
        if (event.kind == TRANSPORT_CONNECTED) secure_channel_connected(connection->channel);
        if (event.kind == TRANSPORT_MESSAGE) receive_message(connection, &event, now);
        if (event.kind == TRANSPORT_DISCONNECTED)
            client_session_disconnected(connection->session, event.reason);
    }
    for (Datagram datagram; simulated_link_receive(&connection->downlink, now, &datagram);)
        secure_channel_receive(connection->channel, datagram.bytes, datagram.size, now);
}

static void send_outbox(Connection *connection, Nanoseconds now) {
    for (size_t i = 0; i < connection->outbox.count; i++)
        simulated_link_send(&connection->uplink, &connection->outbox.items[i], now);
    array_clear(&connection->outbox);
    for (Datagram datagram; simulated_link_receive(&connection->uplink, now, &datagram);)
        transport_send(connection->transport, &datagram);
    transport_flush(connection->transport);
}

void connection_service(Connection *connection, Nanoseconds now) {
    receive(connection, now);
    secure_channel_update(connection->channel, now, &connection->outbox);
    send_outbox(connection, now);
}
