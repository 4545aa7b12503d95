#include "common/net/transport/transport.h"

#include <arpa/inet.h>
#include <assert.h>
#include <errno.h>
#include <poll.h>
#include <string.h>

#include "common/base/memory.h"
#include "common/net/transport/endpoints.h"
#include "common/net/transport/enet_filter.h"
#include "common/net/transport/enet_slots.h"
#include "common/system/clock.h"

enum {
    // Below this ENet would split a message, and send it reliably.
    MIN_MTU = MAX_DATAGRAM_BYTES + 28,
    // Beyond an address's limit, so that the one too many can be told so.
    SPARE_SLOTS_PER_ADDRESS = 4,
    MAX_DATAGRAMS_PER_ROUND = 2048,  // from the hosts together, and as many from 0.0.0.0
    MAX_EMPTY_READS_PER_ROUND = 256,
    MAX_NEW_HOSTS_PER_ROUND = 16,
    DISCONNECT_WAIT_MS = 500,
};

/// A run of calls to transport_poll.
typedef struct {
    bool has_begun;
    size_t hosts_left;
    uint32_t datagrams, empty_reads;
} PollRound;

struct Transport {
    Endpoints endpoints;
    PeerSlots slots;
    bool is_listener;
    ENetPacket *packet;  // of the last event
    TransportStats stats;
    TransportAnswer *answer;
    void *answer_context;
    PollRound round;
    size_t turn;  // the host to read, modulo their count
};

/// What `intercept` needs, since ENet's callback has no argument for it.
static _Thread_local struct {
    Transport *transport;
    ENetSocket socket;  // the host's own
} reader;

static uint32_t ipv4_of(ENetAddress address) {
    return ENET_NET_TO_HOST_32(address.host);
}

/// Returns the size of the reply to a datagram that is no part of a connection, or 0 for none.
static size_t answer_query(Transport *transport, uint32_t source, const uint8_t *bytes, size_t size,
                           uint8_t reply[MAX_DATAGRAM_BYTES]) {
    size_t reply_size =
        transport->answer ? transport->answer(transport->answer_context, source, bytes, size, reply)
                          : 0;
    assert(reply_size <= size);
    transport->stats.strays += reply_size == 0;
    return reply_size;
}

/// Returns 1 to drop the datagram.
static int ENET_CALLBACK intercept(ENetHost *host, ENetEvent *event) {
    (void)event;
    Transport *transport = reader.transport;
    host->socket = reader.socket;
    transport->round.datagrams++;
    DatagramKind kind = classify_datagram(host->receivedData, host->receivedDataLength);
    if (kind == DATAGRAM_ORDINARY) return 0;
    if (!transport->is_listener || !endpoints_accepts(&transport->endpoints, host)) {
        transport->stats.strays++;
        return 1;
    }
    if (kind == DATAGRAM_REQUEST) return !slots_reserve(&transport->slots, host, clock_now());
    uint8_t reply[MAX_DATAGRAM_BYTES];
    ENetBuffer buffer = {.data = reply};
    buffer.dataLength = answer_query(transport, ipv4_of(host->receivedAddress), host->receivedData,
                                     host->receivedDataLength, reply);
    if (buffer.dataLength > 0
        && enet_socket_send(host->socket, &host->receivedAddress, &buffer, 1) < 0)
        transport->stats.errors++;
    return 1;
}

/// Runs `host`, which reads its first datagram from `socket` and any more from its own. With no
/// `event`, the events wait for a later call.
static int service(Transport *transport, ENetHost *host, ENetSocket socket, ENetEvent *event) {
    reader.transport = transport;
    reader.socket = host->socket;
    host->socket = socket;
    host->intercept = intercept;
    // Or ENet would tell every peer its bandwidth, reliably, whenever one joins or leaves. Those
    // commands pile up in an outage, until the filter drops the datagram that repeats them.
    host->recalculateBandwidthLimits = 0;
    int status = enet_host_service(host, event, 0);
    host->socket = reader.socket;
    transport->stats.errors += status < 0;
    return status;
}

/// ENet reads the wall clock, whose steps would set off its time-outs.
static void follow_monotonic_clock(void) {
    uint32_t now = (uint32_t)(clock_now() / MILLISECOND), drift = enet_time_get() - now;
    if (drift > 100 && drift < (uint32_t)-100) enet_time_set(now);
}

static Transport *create(size_t peer_count) {
    follow_monotonic_clock();
    Transport *transport = memory_allocate(1, sizeof *transport);
    transport->endpoints = (Endpoints){.peer_count = peer_count, .wildcard = -1};
    transport->slots =
        (PeerSlots){memory_allocate(peer_count, sizeof(PeerSlot)), peer_count, peer_count};
    return transport;
}

static void destroy(Transport *transport) {
    enet_packet_destroy(transport->packet);
    endpoints_close(&transport->endpoints);
    free(transport->slots.items);
    free(transport);
}

bool transport_resolve(Address *address, Error *error) {
    ENetAddress found = {0};
    if (enet_address_set_host_ip(&found, address->host) != 0
        && enet_address_set_host(&found, address->host) != 0)
        return error_fail(error,
                          "cannot find the host \"%s\"; check its name, or use its IPv4 address",
                          address->host);
    enet_address_get_host_ip(&found, address->host, sizeof address->host);
    return true;
}

static const char *bind_advice(int cause) {
    switch (cause) {
    case EADDRINUSE: return "the port is in use; stop the other program or choose another --port";
    case EADDRNOTAVAIL: return "this machine has no such address; use one of its own, or 0.0.0.0";
    case EACCES: return "the port is reserved; choose a --port from 1024 up";
    default: return strerror(cause);
    }
}

bool transport_move(Transport *transport, const Address *address, Error *error) {
    assert(transport->is_listener);
    Endpoints *endpoints = &transport->endpoints;
    if (!endpoints_listen(endpoints, ntohl(inet_addr(address->host))))
        return error_fail(error, "cannot listen on %s:%u: %s", address->host, endpoints->port,
                          bind_advice(errno));
    for (size_t i = 0; i < transport->slots.count; i++) {
        const PeerSlot *slot = &transport->slots.items[i];
        if (slot_state(slot) == ENET_PEER_STATE_ACKNOWLEDGING_CONNECT
            && !endpoints_accepts(endpoints, slot->peer->host))
            enet_peer_reset(slot->peer);
    }
    return true;
}

Transport *transport_listen(Address *address, size_t peer_count, Error *error) {
    Transport *transport = create(peer_count);
    transport->is_listener = true;
    transport->endpoints.port = address->port;
    if (!transport_move(transport, address, error)) {
        destroy(transport);
        return NULL;
    }
    address->port = transport->endpoints.port;
    return transport;
}

void transport_limit_per_address(Transport *transport, uint32_t connections) {
    transport->slots.per_address = (size_t)connections + SPARE_SLOTS_PER_ADDRESS;
}

void transport_answer_with(Transport *transport, TransportAnswer *answer, void *context) {
    assert(transport->is_listener);
    transport->answer = answer;
    transport->answer_context = context;
}

TransportStats transport_stats(const Transport *transport) {
    return transport->stats;
}

Transport *transport_dial(const Address *address, Error *error) {
    Transport *transport = create(1);
    ENetHost *host = endpoints_add_unbound(&transport->endpoints);
    if (!host) {
        error_set(error, "cannot open a UDP socket: %s", strerror(errno));
        destroy(transport);
        return NULL;
    }
    ENetAddress remote = {inet_addr(address->host), address->port};
    slot_assign(transport->slots.items, enet_host_connect(host, &remote, 1, 0));
    return transport;
}

static void disconnect_peer(PeerSlot *slot, DisconnectReason reason) {
    slot->waiting_since = clock_now();
    if (slot->peer) enet_peer_disconnect(slot->peer, reason);
}

static bool is_closing_any(const PeerSlots *slots) {
    for (size_t i = 0; i < slots->count; i++)
        if (slot_state(&slots->items[i]) == ENET_PEER_STATE_DISCONNECTING) return true;
    return false;
}

static void disconnect_everyone(Transport *transport, DisconnectReason reason) {
    PeerSlots *slots = &transport->slots;
    for (size_t i = 0; i < slots->count; i++) disconnect_peer(&slots->items[i], reason);
    Nanoseconds deadline = clock_now() + DISCONNECT_WAIT_MS * MILLISECOND;
    while (is_closing_any(slots) && clock_now() < deadline) {
        for (TransportEvent event; transport_poll(transport, &event);)
            if (event.kind == TRANSPORT_CONNECTED)
                disconnect_peer(&slots->items[event.peer], reason);
        clock_sleep_until(clock_now() + MILLISECOND);
    }
}

void transport_close(Transport *transport, DisconnectReason reason) {
    if (!transport) return;
    if (transport->is_listener) {
        disconnect_everyone(transport, reason);
    } else {
        enet_peer_disconnect_now(transport->slots.items[0].peer, reason);
    }
    destroy(transport);
}

/// Has the host at the request's destination read it from 0.0.0.0. The system sends that host all
/// that follows. Returns false if there can be no such host.
static bool pass_on_request(Transport *transport, const Arrival *request) {
    Endpoints *endpoints = &transport->endpoints;
    ENetHost *host = request->is_unicast ? endpoints_host_at(endpoints, request->local) : NULL;
    if (!host) return false;
    enet_host_flush(host);  // or what is queued would leave by the wrong socket
    service(transport, host, endpoints->wildcard, NULL);
    return true;
}

static void read_wildcard(Transport *transport) {
    const Endpoints *endpoints = &transport->endpoints;
    size_t max_hosts = endpoints->hosts.count + MAX_NEW_HOSTS_PER_ROUND;
    for (int i = 0; i < MAX_DATAGRAMS_PER_ROUND && endpoints->hosts.count < max_hosts; i++) {
        Arrival arrival;
        if (!wildcard_peek(endpoints->wildcard, &arrival)) return;
        DatagramKind kind = classify_datagram(arrival.bytes, arrival.size);
        if (kind == DATAGRAM_REQUEST && pass_on_request(transport, &arrival)) continue;
        recv(endpoints->wildcard, NULL, 0, 0);  // takes it out of the socket
        if (kind == DATAGRAM_ORDINARY) continue;
        uint8_t reply[MAX_DATAGRAM_BYTES];
        size_t size = answer_query(transport, ntohl(arrival.source.sin_addr.s_addr), arrival.bytes,
                                   arrival.size, reply);
        if (size > 0 && !wildcard_reply(endpoints->wildcard, &arrival, reply, size))
            transport->stats.errors++;
    }
}

static void begin_round(Transport *transport) {
    follow_monotonic_clock();
    if (transport->is_listener) slots_expire(&transport->slots, clock_now());
    if (transport->endpoints.wildcard >= 0) read_wildcard(transport);
    transport->round =
        (PollRound){.has_begun = true, .hosts_left = transport->endpoints.hosts.count};
}

/// Only a host that holds a slot outlasts its round, which bounds their number. The one that we
/// listen at stays too, as does a client's: both have the endpoints' own address.
static void end_round(Transport *transport) {
    Endpoints *endpoints = &transport->endpoints;
    for (size_t i = endpoints->hosts.count; i-- > 0;) {
        const ENetHost *host = endpoints->hosts.items[i];
        if (ipv4_of(host->address) != endpoints->address
            && slots_release_host(&transport->slots, host))
            endpoints_remove(endpoints, i);
    }
    transport->round.has_begun = false;
}

static bool is_readable(const ENetHost *host) {
    return poll(&(struct pollfd){.fd = host->socket, .events = POLLIN}, 1, 0) > 0;
}

static bool is_spent(const PollRound *round) {
    return round->datagrams >= MAX_DATAGRAMS_PER_ROUND
           || round->empty_reads >= MAX_EMPTY_READS_PER_ROUND;
}

/// ENet gives up its read at an empty or an oversized datagram, and after 256 of any kind, so only
/// the socket can say that there is no more. Its errors concern one datagram, and are never fatal.
static bool next_host_event(Transport *transport, ENetHost *host, ENetEvent *event) {
    for (; !is_spent(&transport->round); transport->round.empty_reads++) {
        int status = service(transport, host, host->socket, event);
        if (status > 0) return true;
        if (status == 0 && !is_readable(host)) return false;
    }
    return enet_host_check_events(host, event) > 0;
}

/// A host that uses up a round comes last in the next, so a flood at one address starves no other.
static bool next_enet_event(Transport *transport, ENetEvent *event) {
    const Endpoints *endpoints = &transport->endpoints;
    for (PollRound *round = &transport->round; round->hosts_left > 0; round->hosts_left--) {
        ENetHost *host = endpoints->hosts.items[transport->turn % endpoints->hosts.count];
        if (next_host_event(transport, host, event)) return true;
        transport->turn++;
        if (is_spent(round)) break;
    }
    return false;
}

static bool admit(PeerSlot *slot) {
    ENetPeer *peer = slot->peer;
    if (peer->mtu < MIN_MTU) {
        disconnect_peer(slot, DISCONNECT_SMALL_MTU);
        return false;
    }
    // No pings. ENet adds one to each datagram of a burst, which the filter would drop, and repeats
    // a lost one so seldom that it can end a connection long after an outage.
    enet_peer_ping_interval(peer, UINT32_MAX);
    // Or ENet would silently discard our messages whenever the round trip grows.
    peer->packetThrottleDeceleration = 0;
    return true;
}

bool transport_poll(Transport *transport, TransportEvent *event) {
    enet_packet_destroy(transport->packet);
    transport->packet = NULL;
    if (!transport->round.has_begun) begin_round(transport);

    for (ENetEvent next; next_enet_event(transport, &next);) {
        PeerSlot *slot = next.peer->data;
        *event = (TransportEvent){.peer = (uint32_t)(slot - transport->slots.items)};
        if (next.type == ENET_EVENT_TYPE_RECEIVE) {
            transport->packet = next.packet;
            event->kind = TRANSPORT_MESSAGE;
            event->bytes = next.packet->data;
            event->size = next.packet->dataLength;
        } else if (next.type == ENET_EVENT_TYPE_DISCONNECT) {
            event->kind = TRANSPORT_DISCONNECTED;
            event->reason = next.data;
        } else if (admit(slot)) {
            event->kind = TRANSPORT_CONNECTED;
            event->address = ipv4_of(next.peer->address);
        } else {
            continue;
        }
        return true;
    }
    end_round(transport);
    return false;
}

void transport_send(Transport *transport, const Datagram *datagram) {
    assert(datagram->peer < transport->slots.count);
    PeerSlot *slot = &transport->slots.items[datagram->peer];
    if (slot_state(slot) != ENET_PEER_STATE_CONNECTED) return;
    if (datagram->disconnect_reason != DISCONNECT_NONE) {
        disconnect_peer(slot, datagram->disconnect_reason);
        return;
    }
    assert(datagram->size > 0 && datagram->size <= MAX_DATAGRAM_BYTES);
    ENetPacket *packet =
        enet_packet_create(datagram->bytes, datagram->size, ENET_PACKET_FLAG_UNSEQUENCED);
    if (enet_peer_send(slot->peer, 0, packet) != 0) enet_packet_destroy(packet);
}

/// ENet stops at a peer that it cannot send to, and only errno shows it. That peer's datagram is
/// gone by then, so the next pass gets further.
static void flush_host(Transport *transport, ENetHost *host) {
    for (size_t pass = 0; pass < host->peerCount; pass++) {
        errno = 0;
        enet_host_flush(host);
        if (errno == 0 || errno == EWOULDBLOCK) return;
        transport->stats.errors++;
    }
}

void transport_flush(Transport *transport) {
    for (size_t i = 0; i < transport->endpoints.hosts.count; i++)
        flush_host(transport, transport->endpoints.hosts.items[i]);
}
