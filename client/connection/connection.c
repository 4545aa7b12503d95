#include "client/connection/connection.h"

#include <string.h>

#include "common/base/memory.h"
#include "common/base/thread.h"
#include "common/net/transport/transport.h"
#include "common/system/entropy.h"

#define SERVICE_PERIOD (4 * MILLISECOND)

struct Connection {
    Address server;
    JoinOptions joining;
    Transport *transport;  // NULL until it is open
    ClientSession *session;
    SecureChannel *channel;
    Outbox outbox;
    SimulatedLink uplink, downlink;  // without faults, they pass everything on at once

    pthread_t thread;
    bool has_thread;
    pthread_mutex_t lock;  // guards these two flags, and all else unless `is_opening`
    bool is_opening, is_closing;
    Error failure;  // to open
};

static Connection *create(const Address *server, const JoinOptions *joining, uint64_t seed) {
    Connection *connection = memory_allocate(1, sizeof *connection);
    *connection = (Connection){.server = *server, .joining = *joining};
    Random random = {seed};
    connection->uplink = (SimulatedLink){joining->faults, .random = {random_bits(&random)}};
    connection->downlink = (SimulatedLink){joining->faults, .random = {random_bits(&random)}};
    pthread_mutex_init(&connection->lock, NULL);
    return connection;
}

static void destroy(Connection *connection) {
    transport_close(connection->transport, DISCONNECT_LEFT);
    secure_channel_destroy(connection->channel);
    client_session_destroy(connection->session);
    array_free(&connection->outbox);
    simulated_link_free(&connection->uplink);
    simulated_link_free(&connection->downlink);
    pthread_mutex_destroy(&connection->lock);
    secret_wipe(&connection->joining, sizeof connection->joining);
    free(connection);
}

static bool dial(Connection *connection, Error *error) {
    if (!transport_resolve(&connection->server, error)) return false;
    connection->transport = transport_dial(&connection->server, error);
    if (!connection->transport) return false;

    const JoinOptions *joining = &connection->joining;
    Identity identity = {.name = joining->name};
    if (memcmp(joining->token, identity.token, TOKEN_BYTES) == 0)
        entropy_fill(identity.token, TOKEN_BYTES);
    else
        memcpy(identity.token, joining->token, TOKEN_BYTES);
    connection->session = client_session_create(&identity, clock_now());
    connection->channel = secure_channel_create(connection->session, joining->password.text);
    secure_channel_require(connection->channel, joining->least_trust);
    return true;
}

Connection *connection_open(const Address *server, const JoinOptions *joining, uint64_t seed,
                            Error *error) {
    Connection *connection = create(server, joining, seed);
    if (dial(connection, error)) return connection;
    destroy(connection);
    return NULL;
}

void connection_close(Connection *connection) {
    if (!connection) return;
    pthread_mutex_lock(&connection->lock);
    connection->is_closing = true;
    bool is_opening = connection->is_opening;
    if (is_opening) pthread_detach(connection->thread);  // which will destroy it
    pthread_mutex_unlock(&connection->lock);
    if (is_opening) return;
    if (connection->has_thread) pthread_join(connection->thread, NULL);
    destroy(connection);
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

// ---- With a thread of its own ----

static bool service_unless_closing(Connection *connection) {
    pthread_mutex_lock(&connection->lock);
    bool is_open = connection->transport && !connection->is_closing;
    if (is_open) connection_service(connection, clock_now());
    pthread_mutex_unlock(&connection->lock);
    return is_open;
}

static void *run(void *argument) {
    Connection *connection = argument;
    dial(connection, &connection->failure);
    pthread_mutex_lock(&connection->lock);
    connection->is_opening = false;
    bool was_abandoned = connection->is_closing;
    pthread_mutex_unlock(&connection->lock);
    if (was_abandoned)
        destroy(connection);
    else
        while (service_unless_closing(connection)) clock_sleep_until(clock_now() + SERVICE_PERIOD);
    return NULL;
}

Connection *connection_start(const Address *server, const JoinOptions *joining) {
    Connection *connection = create(server, joining, (uint64_t)clock_now());
    connection->is_opening = true;
    connection->has_thread = thread_start(&connection->thread, run, connection);
    if (connection->has_thread) return connection;
    connection->is_opening = false;
    error_set(&connection->failure, "cannot start a thread for the network; close some programs");
    return connection;
}

ClientState connection_state(Connection *connection, Disconnection *disconnection) {
    pthread_mutex_lock(&connection->lock);
    ClientState state = CLIENT_JOINING;
    if (!connection->is_opening)
        state = connection->transport ? client_session_state(connection->session) : CLIENT_ENDED;
    if (state == CLIENT_ENDED)
        *disconnection = connection->transport ? secure_channel_disconnection(connection->channel)
                                               : (Disconnection){.reason = connection->failure};
    pthread_mutex_unlock(&connection->lock);
    return state;
}

ClientSession *connection_lock(Connection *connection) {
    pthread_mutex_lock(&connection->lock);
    return connection->session;
}

void connection_unlock(Connection *connection) {
    connection_service(connection, clock_now());
    pthread_mutex_unlock(&connection->lock);
}
