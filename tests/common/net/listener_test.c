// Who may hold a listener's slots. Where the system allows it, this runs in a network namespace of
// its own, whose loopback device gets a second address. The tests that need that are skipped
// elsewhere.

#include <arpa/inet.h>
#include <net/if.h>
#include <sched.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <enet/enet.h>

#include "common/net/transport/enet_filter.h"
#include "common/net/transport/transport.h"
#include "common/system/clock.h"
#include "tests/support/test.h"

#define PATIENCE (20 * SECOND)
#define OUTSIDER UINT32_C(0xc0000201)  // 192.0.2.1

enum { SLOTS = 12, MAX_CLIENTS = 2 * SLOTS };

static bool has_namespace;

typedef struct {
    Address address;
    Transport *server;
    ENetHost *clients[MAX_CLIENTS];
    size_t count;
} Lobby;

static void change_device(unsigned long action, struct ifreq request) {
    int handle = socket(AF_INET, SOCK_DGRAM, 0);
    assert_int_equal(ioctl(handle, action, &request), 0);
    close(handle);
}

static void add_outsider(void) {
    if (!has_namespace) skip();
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr.s_addr = htonl(OUTSIDER)};
    struct ifreq request = {.ifr_name = "lo:1"};
    memcpy(&request.ifr_addr, &address, sizeof address);
    change_device(SIOCSIFADDR, request);
}

static int enter_namespace(void **state) {
    (void)state;
    has_namespace = unshare(CLONE_NEWUSER | CLONE_NEWNET) == 0;
    if (has_namespace)
        change_device(SIOCSIFFLAGS, (struct ifreq){.ifr_name = "lo", .ifr_flags = IFF_UP});
    return 0;
}

static int open_lobby(void **state) {
    Lobby *lobby = *state = test_calloc(1, sizeof(Lobby));
    Error error;
    lobby->address = (Address){"127.0.0.1", 0};
    lobby->server = transport_listen(&lobby->address, SLOTS, &error);
    if (lobby->server) transport_limit_per_address(lobby->server, 2);
    return !lobby->server;
}

static int close_lobby(void **state) {
    Lobby *lobby = *state;
    for (size_t i = 0; i < lobby->count; i++) enet_host_destroy(lobby->clients[i]);
    transport_close(lobby->server, DISCONNECT_SERVER_STOPPED);
    test_free(lobby);
    return 0;
}

/// Asks for a connection, which stays half open until the client is serviced.
static ENetHost *request_from(Lobby *lobby, uint32_t address) {
    ENetHost *client = enet_host_create(&(ENetAddress){htonl(address), 0}, 1, 1, 0, 0);
    assert_non_null(client);
    lobby->clients[lobby->count++] = client;
    enet_host_connect(client, &(ENetAddress){htonl(IPV4_LOOPBACK), lobby->address.port}, 1, 0);
    enet_host_flush(client);
    TransportEvent event;
    assert_false(transport_poll(lobby->server, &event));
    return client;
}

static void await(ENetHost *client, ENetEventType type) {
    ENetEvent event;
    assert_int_equal(enet_host_service(client, &event, PATIENCE / MILLISECOND), 1);
    assert_int_equal(event.type, type);
    enet_packet_destroy(event.packet);
    enet_host_flush(client);
}

static TransportEvent complete(Lobby *lobby, ENetHost *client) {
    await(client, ENET_EVENT_TYPE_CONNECT);
    TransportEvent event;
    for (Nanoseconds end = clock_now() + PATIENCE; !transport_poll(lobby->server, &event);)
        assert_true(clock_now() < end);
    assert_int_equal(event.kind, TRANSPORT_CONNECTED);
    return event;
}

static bool has_reply(const ENetHost *client) {
    uint32_t condition = ENET_SOCKET_WAIT_RECEIVE;
    return enet_socket_wait(client->socket, &condition, 50) == 0 && condition != 0;
}

static void half_open_peers_count_towards_their_address(void **state) {
    Lobby *lobby = *state;
    add_outsider();
    for (int i = 0; i < 8; i++) assert_int_equal(has_reply(request_from(lobby, OUTSIDER)), i < 6);
    assert_int_equal(complete(lobby, lobby->clients[0]).address, OUTSIDER);
}

static void loopback_may_fill_every_slot_and_nobody_connected_gives_way(void **state) {
    Lobby *lobby = *state;
    for (int i = 0; i < SLOTS; i++)
        assert_int_equal(complete(lobby, request_from(lobby, IPV4_LOOPBACK)).address, 0x7f000001);
    assert_false(has_reply(request_from(lobby, IPV4_LOOPBACK)));
}

static void the_oldest_half_open_peer_gives_way_to_a_newcomer(void **state) {
    Lobby *lobby = *state;
    for (int i = 0; i < SLOTS + 3; i++) request_from(lobby, IPV4_LOOPBACK);
    ENetHost *newcomer = request_from(lobby, IPV4_LOOPBACK);
    for (int i = 0; i < 5; i++) request_from(lobby, IPV4_LOOPBACK);
    assert_true(has_reply(newcomer));
    assert_int_equal(complete(lobby, newcomer).peer, 3);
}

static void a_lone_request_draws_little_and_then_its_slot_is_freed(void **state) {
    Lobby *lobby = *state;
    ENetHost *silent = request_from(lobby, IPV4_LOOPBACK);
    uint32_t deaf = complete(lobby, request_from(lobby, IPV4_LOOPBACK)).peer;
    transport_send(lobby->server,
                   &(Datagram){.peer = deaf, .disconnect_reason = DISCONNECT_KICKED});
    bool is_last = false;
    for (Nanoseconds end = clock_now() + 3 * SECOND; !is_last;) {
        clock_sleep_until(clock_now() + 10 * MILLISECOND);
        is_last = clock_now() > end;
        for (TransportEvent event; transport_poll(lobby->server, &event);) continue;
    }
    uint8_t bytes[100];
    int replies = 0;
    for (ENetAddress from; has_reply(silent); replies++)
        assert_int_equal(
            enet_socket_receive(silent->socket, &from, &(ENetBuffer){bytes, sizeof bytes}, 1), 48);
    assert_between(replies, 1, 3);
    for (uint32_t peer = 0; peer < 2; peer++)
        assert_int_equal(complete(lobby, request_from(lobby, IPV4_LOOPBACK)).peer, peer);
}

static void a_peer_that_cannot_be_reached_holds_up_no_other(void **state) {
    Lobby *lobby = *state;
    add_outsider();
    uint32_t lost = complete(lobby, request_from(lobby, OUTSIDER)).peer;
    uint32_t other = complete(lobby, request_from(lobby, IPV4_LOOPBACK)).peer;
    change_device(SIOCSIFFLAGS, (struct ifreq){.ifr_name = "lo:1"});
    transport_send(lobby->server, &(Datagram){.peer = lost, .size = 1});
    transport_send(lobby->server, &(Datagram){.peer = other, .size = 1});
    transport_flush(lobby->server);
    assert_int_equal(transport_stats(lobby->server).errors, 1);
    await(lobby->clients[1], ENET_EVENT_TYPE_RECEIVE);
}

static void a_heap_of_pings_is_not_acknowledged(void **state) {
    (void)state;
    uint8_t bytes[4 + 5 * sizeof(ENetProtocolPing)] = {0x80};
    for (size_t at = 4; at < sizeof bytes; at += sizeof(ENetProtocolPing))
        bytes[at] = ENET_PROTOCOL_COMMAND_PING | ENET_PROTOCOL_COMMAND_FLAG_ACKNOWLEDGE;
    assert_int_equal(classify_datagram(bytes, sizeof bytes - sizeof(ENetProtocolPing)),
                     DATAGRAM_ORDINARY);
    assert_int_equal(classify_datagram(bytes, sizeof bytes), DATAGRAM_FOREIGN);
}

#define lobby_test(test) cmocka_unit_test_setup_teardown(test, open_lobby, close_lobby)

int main(void) {
    const struct CMUnitTest tests[] = {
        lobby_test(half_open_peers_count_towards_their_address),
        lobby_test(loopback_may_fill_every_slot_and_nobody_connected_gives_way),
        lobby_test(the_oldest_half_open_peer_gives_way_to_a_newcomer),
        lobby_test(a_lone_request_draws_little_and_then_its_slot_is_freed),
        lobby_test(a_peer_that_cannot_be_reached_holds_up_no_other),
        cmocka_unit_test(a_heap_of_pings_is_not_acknowledged),
    };
    return cmocka_run_group_tests(tests, enter_namespace, NULL);
}
