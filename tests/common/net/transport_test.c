#include <string.h>

#include <enet/enet.h>

#include "common/math/random.h"
#include "common/net/transport/transport.h"
#include "common/system/clock.h"
#include "tests/support/test.h"

#define PATIENCE (20 * SECOND)

/// A listener on loopback, and a bare ENet client that can do what ours never would.
typedef struct {
    Address address;
    Transport *server;
    ENetHost *host;
    ENetPeer *peer;
    uint32_t disconnect_reason;  // that the bare client was given
} Pair;

static int listen_on_loopback(void **state) {
    Pair *pair = *state = test_calloc(1, sizeof(Pair));
    Error error;
    pair->address = (Address){"127.0.0.1", 0};
    pair->server = transport_listen(&pair->address, 4, &error);
    pair->host = enet_host_create(NULL, 1, 1, 0, 0);
    return !pair->server || !pair->host;
}

static int close_both(void **state) {
    Pair *pair = *state;
    enet_host_destroy(pair->host);
    transport_close(pair->server, DISCONNECT_SERVER_STOPPED);
    test_free(pair);
    return 0;
}

static ENetAddress enet_address_of(const Pair *pair) {
    return (ENetAddress){ENET_HOST_TO_NET_32(0x7f000001), pair->address.port};
}

static void service_bare_client(Pair *pair) {
    ENetEvent event;
    if (enet_host_service(pair->host, &event, 1) > 0 && event.type == ENET_EVENT_TYPE_DISCONNECT)
        pair->disconnect_reason = event.data;
}

/// The next event of `transport`, while the other side, ours or bare, keeps going too.
static TransportEvent await(Pair *pair, Transport *transport, Transport *other) {
    TransportEvent event, ignored;
    for (Nanoseconds end = clock_now() + PATIENCE; !transport_poll(transport, &event);) {
        assert_true(clock_now() < end);
        while (other && transport_poll(other, &ignored)) continue;
        service_bare_client(pair);
    }
    return event;
}

static void connect_bare_client(Pair *pair) {
    ENetAddress address = enet_address_of(pair);
    pair->peer = enet_host_connect(pair->host, &address, 1, 0);
    assert_int_equal(await(pair, pair->server, NULL).kind, TRANSPORT_CONNECTED);
}

static void send_bare(Pair *pair, size_t size, uint32_t flags) {
    const uint8_t bytes[5000] = {0};
    assert_int_equal(enet_peer_send(pair->peer, 0, enet_packet_create(bytes, size, flags)), 0);
    enet_host_flush(pair->host);
}

static void the_largest_message_arrives_and_then_a_disconnection_with_its_reason(void **state) {
    Pair *pair = *state;
    Error error;
    Transport *client = transport_dial(&pair->address, &error);
    TransportEvent connected = await(pair, pair->server, client);
    assert_int_equal(connected.kind, TRANSPORT_CONNECTED);

    Datagram datagram = {.peer = connected.peer, .size = MAX_DATAGRAM_BYTES};
    memset(datagram.bytes, 7, datagram.size);
    transport_send(pair->server, &datagram);
    TransportEvent event = await(pair, client, pair->server);
    assert_int_equal(event.kind, TRANSPORT_MESSAGE);
    assert_int_equal(event.size, MAX_DATAGRAM_BYTES);
    assert_memory_equal(event.bytes, datagram.bytes, event.size);

    transport_send(pair->server, &(Datagram){.peer = connected.peer,
                                             .disconnect_reason = DISCONNECT_SERVER_FULL});
    event = await(pair, client, pair->server);
    assert_int_equal(event.kind, TRANSPORT_DISCONNECTED);
    assert_int_equal(event.reason, DISCONNECT_SERVER_FULL);
    transport_close(client, DISCONNECT_LEFT);
}

static void a_client_that_closes_says_goodbye(void **state) {
    Pair *pair = *state;
    Error error;
    Transport *client = transport_dial(&pair->address, &error);
    await(pair, pair->server, client);
    transport_close(client, DISCONNECT_LEFT);
    TransportEvent event = await(pair, pair->server, NULL);
    assert_int_equal(event.kind, TRANSPORT_DISCONNECTED);
    assert_int_equal(event.reason, DISCONNECT_LEFT);
}

static void a_port_in_use_gets_a_plain_message(void **state) {
    Pair *pair = *state;
    Error error;
    assert_null(transport_listen(&pair->address, 4, &error));
    assert_non_null(strstr(error.message, "the port is in use"));
}

static void messages_that_enet_would_queue_are_dropped(void **state) {
    Pair *pair = *state;
    connect_bare_client(pair);
    send_bare(pair, 10, ENET_PACKET_FLAG_RELIABLE);
    send_bare(pair, 11, 0);
    send_bare(pair, 5000, ENET_PACKET_FLAG_UNRELIABLE_FRAGMENT);
    send_bare(pair, MAX_DATAGRAM_BYTES + 1, ENET_PACKET_FLAG_UNSEQUENCED);
    send_bare(pair, 0, ENET_PACKET_FLAG_UNSEQUENCED);
    send_bare(pair, 12, ENET_PACKET_FLAG_UNSEQUENCED);
    assert_int_equal(await(pair, pair->server, NULL).size, 12);
}

static void stray_datagrams_do_not_hold_up_the_message_behind_them(void **state) {
    Pair *pair = *state;
    connect_bare_client(pair);
    ENetAddress address = enet_address_of(pair);
    Random random = {1};
    uint8_t bytes[5000];
    const size_t sizes[] = {0, 1, 4, 52, 4097};
    for (size_t i = 0; i < 40; i++) {
        for (size_t j = 0; j < 64; j++) bytes[j] = (uint8_t)random_bits(&random);
        memset(bytes + 64, 0, sizeof bytes - 64);
        enet_socket_send(pair->host->socket, &address, &(ENetBuffer){bytes, sizes[i % 5]}, 1);
    }
    send_bare(pair, 12, ENET_PACKET_FLAG_UNSEQUENCED);
    assert_int_equal(await(pair, pair->server, NULL).size, 12);
}

static void a_client_whose_packets_are_too_small_for_a_message_is_told(void **state) {
    Pair *pair = *state;
    ENetAddress address = enet_address_of(pair);
    pair->host->peers[0].mtu = 576;  // where ENet 1.3.17 takes it from
    pair->host->mtu = 576;           // and 1.3.18
    enet_host_connect(pair->host, &address, 1, 0);
    for (Nanoseconds end = clock_now() + PATIENCE; !pair->disconnect_reason && clock_now() < end;) {
        for (TransportEvent event; transport_poll(pair->server, &event);)
            assert_int_equal(event.kind, TRANSPORT_DISCONNECTED);
        service_bare_client(pair);
    }
    assert_int_equal(pair->disconnect_reason, DISCONNECT_SMALL_MTU);
}

/// Polls the server alone, as if the link were dark, while others join and leave. It outlasts
/// ENet's intervals between pings and between notices of bandwidth.
static void suffer_outage(Pair *pair) {
    Error error;
    for (Nanoseconds end = clock_now() + 2500 * MILLISECOND; clock_now() < end;) {
        Transport *other = transport_dial(&pair->address, &error);
        TransportEvent event;
        do {
            for (TransportEvent ignored; transport_poll(other, &ignored);) continue;
        } while (!transport_poll(pair->server, &event) && clock_now() < end + PATIENCE);
        transport_close(other, DISCONNECT_LEFT);
        clock_sleep_until(clock_now() + 100 * MILLISECOND);
        while (transport_poll(pair->server, &event)) continue;
    }
}

static void an_outage_leaves_enet_nothing_to_repeat(void **state) {
    Pair *pair = *state;
    connect_bare_client(pair);
    suffer_outage(pair);
    uint8_t bytes[ENET_PROTOCOL_MAXIMUM_MTU];
    ENetBuffer buffer = {bytes, sizeof bytes};
    for (ENetAddress from; enet_socket_receive(pair->host->socket, &from, &buffer, 1) > 0;) {
        // Only a command that wants an acknowledgement has the time of sending before it.
        bool is_reliable = (bytes[0] << 8) & ENET_PROTOCOL_HEADER_FLAG_SENT_TIME;
        if (is_reliable)
            assert_int_equal(bytes[4] & ENET_PROTOCOL_COMMAND_MASK,
                             ENET_PROTOCOL_COMMAND_VERIFY_CONNECT);
    }
    send_bare(pair, 12, ENET_PACKET_FLAG_UNSEQUENCED);
    assert_int_equal(await(pair, pair->server, NULL).size, 12);
}

static void a_burst_of_large_or_of_many_messages_passes_the_filter(void **state) {
    Pair *pair = *state;
    Error error;
    Transport *client = transport_dial(&pair->address, &error);
    uint32_t peer = await(pair, pair->server, client).peer;
    clock_sleep_until(clock_now() + 2100 * MILLISECOND);  // until ENet would ping
    enum { LARGE = 12, ALL = 100 };
    for (uint32_t i = 0; i < ALL; i++)
        transport_send(pair->server,
                       &(Datagram){.peer = peer, .size = i < LARGE ? MAX_DATAGRAM_BYTES : 1});
    transport_flush(pair->server);
    for (int i = 0; i < ALL; i++)
        assert_int_equal(await(pair, client, NULL).kind, TRANSPORT_MESSAGE);
    assert_int_equal(transport_stats(client).strays, 0);
    transport_close(client, DISCONNECT_LEFT);
}

#define pair_test(test) cmocka_unit_test_setup_teardown(test, listen_on_loopback, close_both)

int main(void) {
    const struct CMUnitTest tests[] = {
        pair_test(the_largest_message_arrives_and_then_a_disconnection_with_its_reason),
        pair_test(a_client_that_closes_says_goodbye),
        pair_test(a_port_in_use_gets_a_plain_message),
        pair_test(messages_that_enet_would_queue_are_dropped),
        pair_test(stray_datagrams_do_not_hold_up_the_message_behind_them),
        pair_test(a_client_whose_packets_are_too_small_for_a_message_is_told),
        pair_test(an_outage_leaves_enet_nothing_to_repeat),
        pair_test(a_burst_of_large_or_of_many_messages_passes_the_filter),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
