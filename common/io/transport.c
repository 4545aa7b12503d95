#include "common/io/transport.h"

#include <assert.h>
#include <errno.h>
#include <poll.h>
#include <string.h>

#include <enet/enet.h>

#include "common/base/memory.h"
#include "common/io/clock.h"
#include "common/io/enet_filter.h"

enum {
    // Below this ENet would split a message, and send it reliably.
    MIN_MTU = MAX_DATAGRAM_BYTES + 28,
    // Beyond an address's limit, so that the one too many can be told so.
    SPARE_SLOTS_PER_ADDRESS = 4,
    SOCKET_BUFFER_BYTES = 2 << 20,
    MAX_WAITING_BYTES = 64 << 10,  // for each peer
    MAX_DATAGRAMS_PER_ROUND = 2048,
    MAX_EMPTY_READS_PER_ROUND = 256,
    PING_INTERVAL_MS = 2000,
    HANDSHAKE_TIMEOUT_MS = 3000,
    // The sessions notice silence first, and say why.
    CONNECTED_TIMEOUT_MS = 2 * SILENCE_TIMEOUT_SECONDS * 1000,
    FAREWELL_WAIT_MS = 500,
};

struct Transport {
    ENetHost *host;
    bool is_listener;
    ENetPacket *packet;  // of the last event
    TransportStats stats;
    size_t slots_per_address;
    Nanoseconds *waiting_since;  // for each slot that is half open or closing
    TransportAnswer *answer;
    void *answer_context;

    // A round is a run of calls to transport_poll.
    bool is_in_round;
    uint32_t datagrams_before_round, empty_reads;
};

/// The one whose host is reading: ENet's callback has no argument for it.
static _Thread_local Transport *reader;

static uint32_t ipv4_of(ENetAddress address) {
    return ENET_NET_TO_HOST_32(address.host);
}

/// Requests from forged addresses are never completed, and would soon hold every slot. So when none
/// is free, the one that has waited longest gives way, unless ENet is going to ignore this request.
static void make_room_for_request(ENetHost *host) {
    ENetPeer *oldest = NULL;
    size_t from_address = 0;
    for (ENetPeer *peer = host->peers; peer < host->peers + host->peerCount; peer++) {
        if (peer->state == ENET_PEER_STATE_DISCONNECTED) return;
        if (peer->address.host == host->receivedAddress.host
            && (peer->address.port == host->receivedAddress.port
                || ++from_address >= host->duplicatePeers))
            return;
        if (peer->state == ENET_PEER_STATE_ACKNOWLEDGING_CONNECT
            && (!oldest
                || reader->waiting_since[peer->incomingPeerID]
                       < reader->waiting_since[oldest->incomingPeerID]))
            oldest = peer;
    }
    if (oldest) enet_peer_reset(oldest);
}

static void prepare_for_request(ENetHost *host) {
    bool is_exempt = ipv4_is_loopback(ipv4_of(host->receivedAddress));
    host->duplicatePeers = is_exempt ? host->peerCount + 1 : reader->slots_per_address;
    make_room_for_request(host);
    // ENet takes the first free slot.
    for (size_t i = 0; i < host->peerCount; i++) {
        if (host->peers[i].state != ENET_PEER_STATE_DISCONNECTED) continue;
        reader->waiting_since[i] = clock_now();
        return;
    }
}

static bool answer_stranger(ENetHost *host) {
    if (!reader->answer) return false;
    uint8_t reply[MAX_DATAGRAM_BYTES];
    size_t size = reader->answer(reader->answer_context, ipv4_of(host->receivedAddress),
                                 host->receivedData, host->receivedDataLength, reply);
    if (size == 0) return false;
    assert(size <= host->receivedDataLength);
    ENetBuffer buffer = {.data = reply, .dataLength = size};
    reader->stats.errors += enet_socket_send(host->socket, &host->receivedAddress, &buffer, 1) < 0;
    return true;
}

/// Returns 1 to drop the datagram.
static int ENET_CALLBACK intercept(ENetHost *host, ENetEvent *event) {
    (void)event;
    DatagramKind kind = classify_datagram(host->receivedData, host->receivedDataLength);
    if (kind == DATAGRAM_FOREIGN || (kind == DATAGRAM_REQUEST && !reader->is_listener)) {
        reader->stats.strays += !answer_stranger(host);
        return 1;
    }
    if (kind == DATAGRAM_REQUEST) prepare_for_request(host);
    return 0;
}

/// ENet reads the wall clock, whose steps would set off its time-outs.
static void follow_monotonic_clock(void) {
    uint32_t now = (uint32_t)(clock_now() / MILLISECOND), drift = enet_time_get() - now;
    if (drift > 100 && drift < (uint32_t)-100) enet_time_set(now);
}

static Transport *create(size_t peer_count, Error *error) {
    // On POSIX, enet_initialize and enet_deinitialize do nothing, so they need no pairing.
    ENetHost *host = enet_initialize() == 0 ? enet_host_create(NULL, peer_count, 1, 0, 0) : NULL;
    if (!host) {
        error_set(error, "cannot open a UDP socket: %s", strerror(errno));
        return NULL;
    }
    host->maximumPacketSize = MAX_DATAGRAM_BYTES;
    host->maximumWaitingData = MAX_WAITING_BYTES;
    host->intercept = intercept;
    follow_monotonic_clock();
    Transport *transport = memory_allocate(1, sizeof *transport);
    transport->host = host;
    transport->slots_per_address = peer_count;
    transport->waiting_since = memory_allocate(peer_count, sizeof *transport->waiting_since);
    return transport;
}

static void destroy(Transport *transport) {
    enet_packet_destroy(transport->packet);
    enet_host_destroy(transport->host);
    free(transport->waiting_since);
    free(transport);
}

static ENetAddress to_enet(const Address *address) {
    ENetAddress result = {.port = address->port};
    int status = enet_address_set_host_ip(&result, address->host);
    assert(status == 0);
    (void)status;
    return result;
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
    case EADDRNOTAVAIL: return "this machine has no such address; choose another --bind";
    case EACCES: return "the port is reserved; choose a --port from 1024 up";
    default: return strerror(cause);
    }
}

Transport *transport_listen(Address *address, size_t peer_count, Error *error) {
    Transport *transport = create(peer_count, error);
    if (!transport) return NULL;
    ENetSocket socket = transport->host->socket;
    ENetAddress local = to_enet(address);
    if (enet_socket_bind(socket, &local) != 0 || enet_socket_get_address(socket, &local) != 0) {
        error_set(error, "cannot listen on %s:%u: %s", address->host, address->port,
                  bind_advice(errno));
        destroy(transport);
        return NULL;
    }
    address->port = local.port;
    transport->is_listener = true;
    enet_socket_set_option(socket, ENET_SOCKOPT_BROADCAST, 0);
    enet_socket_set_option(socket, ENET_SOCKOPT_RCVBUF, SOCKET_BUFFER_BYTES);
    enet_socket_set_option(socket, ENET_SOCKOPT_SNDBUF, SOCKET_BUFFER_BYTES);
    return transport;
}

void transport_limit_per_address(Transport *transport, uint32_t connections) {
    transport->slots_per_address = (size_t)connections + SPARE_SLOTS_PER_ADDRESS;
}

void transport_answer_with(Transport *transport, TransportAnswer *answer, void *context) {
    assert(transport->is_listener);
    transport->answer = answer;
    transport->answer_context = context;
}

TransportStats transport_stats(const Transport *transport) {
    return transport->stats;
}

static void set_timeout(ENetPeer *peer, uint32_t milliseconds) {
    enet_peer_timeout(peer, 0, milliseconds, milliseconds);
}

Transport *transport_dial(const Address *address, Error *error) {
    Transport *transport = create(1, error);
    if (!transport) return NULL;
    ENetAddress remote = to_enet(address);
    set_timeout(enet_host_connect(transport->host, &remote, 1, 0), CONNECTED_TIMEOUT_MS);
    return transport;
}

static void say_farewell(Transport *transport, ENetPeer *peer, Farewell farewell) {
    transport->waiting_since[peer->incomingPeerID] = clock_now();
    enet_peer_disconnect(peer, farewell);
}

static bool is_readable(const Transport *transport, int wait_ms) {
    struct pollfd socket = {.fd = transport->host->socket, .events = POLLIN};
    return poll(&socket, 1, wait_ms) > 0;
}

static bool is_closing_any(const ENetHost *host) {
    for (size_t i = 0; i < host->peerCount; i++)
        if (host->peers[i].state == ENET_PEER_STATE_DISCONNECTING) return true;
    return false;
}

static void dismiss_everyone(Transport *transport, Farewell farewell) {
    ENetHost *host = transport->host;
    for (size_t i = 0; i < host->peerCount; i++) say_farewell(transport, &host->peers[i], farewell);
    Nanoseconds deadline = clock_now() + FAREWELL_WAIT_MS * MILLISECOND;
    while (is_closing_any(host) && clock_now() < deadline) {
        for (TransportEvent event; transport_poll(transport, &event);)
            if (event.kind == TRANSPORT_CONNECTED)
                say_farewell(transport, &host->peers[event.peer], farewell);
        is_readable(transport, 10);
    }
}

void transport_close(Transport *transport, Farewell farewell) {
    if (!transport) return;
    if (transport->is_listener) {
        dismiss_everyone(transport, farewell);
    } else {
        enet_peer_disconnect_now(&transport->host->peers[0], farewell);
    }
    destroy(transport);
}

/// ENet's own time-outs would let one request hold a slot for half a minute, and a peer can stretch
/// them with false acknowledgements.
static void free_lingering_slots(Transport *transport) {
    ENetHost *host = transport->host;
    Nanoseconds now = clock_now();
    for (size_t i = 0; i < host->peerCount; i++) {
        ENetPeer *peer = &host->peers[i];
        bool is_waiting = peer->state == ENET_PEER_STATE_ACKNOWLEDGING_CONNECT
                          || peer->state == ENET_PEER_STATE_DISCONNECTING;
        if (is_waiting && now - transport->waiting_since[i] >= HANDSHAKE_TIMEOUT_MS * MILLISECOND)
            enet_peer_reset(peer);
    }
}

static void begin_round(Transport *transport) {
    transport->is_in_round = true;
    transport->datagrams_before_round = transport->host->totalReceivedPackets;
    transport->empty_reads = 0;
    follow_monotonic_clock();
    if (transport->is_listener) free_lingering_slots(transport);
}

/// ENet gives up its read at an empty or an oversized datagram, and after 256 of any kind, so only
/// the socket can say that there is no more. Its errors concern one datagram, and are never fatal.
static bool next_enet_event(Transport *transport, ENetEvent *event) {
    ENetHost *host = transport->host;
    reader = transport;
    while (host->totalReceivedPackets - transport->datagrams_before_round < MAX_DATAGRAMS_PER_ROUND
           && transport->empty_reads < MAX_EMPTY_READS_PER_ROUND) {
        int status = enet_host_service(host, event, 0);
        if (status > 0) return true;
        if (status == 0 && !is_readable(transport, 0)) return false;
        transport->stats.errors += status < 0;
        transport->empty_reads++;
    }
    return enet_host_check_events(host, event) > 0;
}

static bool admit(Transport *transport, ENetPeer *peer) {
    if (peer->mtu < MIN_MTU) {
        say_farewell(transport, peer, FAREWELL_SMALL_MTU);
        return false;
    }
    set_timeout(peer, CONNECTED_TIMEOUT_MS);
    enet_peer_ping_interval(peer, PING_INTERVAL_MS);
    // Or ENet would silently discard our messages whenever the round trip grows.
    peer->packetThrottleDeceleration = 0;
    return true;
}

bool transport_poll(Transport *transport, TransportEvent *event) {
    enet_packet_destroy(transport->packet);
    transport->packet = NULL;
    if (!transport->is_in_round) begin_round(transport);

    for (ENetEvent next; next_enet_event(transport, &next);) {
        *event = (TransportEvent){.peer = next.peer->incomingPeerID};
        if (next.type == ENET_EVENT_TYPE_RECEIVE) {
            transport->packet = next.packet;
            event->kind = TRANSPORT_MESSAGE;
            event->bytes = next.packet->data;
            event->size = next.packet->dataLength;
        } else if (next.type == ENET_EVENT_TYPE_DISCONNECT) {
            event->kind = TRANSPORT_DISCONNECTED;
            event->reason = next.data;
        } else if (admit(transport, next.peer)) {
            event->kind = TRANSPORT_CONNECTED;
            event->address = ipv4_of(next.peer->address);
        } else {
            continue;
        }
        return true;
    }
    transport->is_in_round = false;
    return false;
}

void transport_send(Transport *transport, const Datagram *datagram) {
    assert(datagram->peer < transport->host->peerCount && datagram->size <= MAX_DATAGRAM_BYTES);
    ENetPeer *peer = &transport->host->peers[datagram->peer];
    if (peer->state != ENET_PEER_STATE_CONNECTED) return;
    if (datagram->farewell != FAREWELL_NONE) {
        say_farewell(transport, peer, datagram->farewell);
        return;
    }
    ENetPacket *packet =
        enet_packet_create(datagram->bytes, datagram->size, ENET_PACKET_FLAG_UNSEQUENCED);
    if (enet_peer_send(peer, 0, packet) != 0) enet_packet_destroy(packet);
}

// ENet stops at a peer that it cannot send to, and only errno shows it. That peer's datagram is
// gone by then, so the next pass gets further.
void transport_flush(Transport *transport) {
    for (size_t pass = 0; pass < transport->host->peerCount; pass++) {
        errno = 0;
        enet_host_flush(transport->host);
        if (errno == 0 || errno == EWOULDBLOCK) return;
        transport->stats.errors++;
    }
}
