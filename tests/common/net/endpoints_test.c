// A listener with several local addresses, for which those of 127.0.0.0/8 serve.

#include <dirent.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "common/net/ip.h"
#include "common/net/transport/transport.h"
#include "common/system/clock.h"
#include "tests/support/test.h"

#define PATIENCE (20 * SECOND)
#define SECOND_ADDRESS (IPV4_LOOPBACK + 1)

enum { SLOTS = 4, REQUEST_BYTES = 52 };

typedef struct {
    Address address;
    Transport *server;
    Transport *clients[2 * SLOTS];
    uint32_t peers[2 * SLOTS];  // the server's number for each client
    size_t count;
    int stranger;  // a plain socket
} Site;

static Error error;

static size_t echo(void *context, uint32_t source, const uint8_t *bytes, size_t size,
                   uint8_t reply[MAX_DATAGRAM_BYTES]) {
    (void)context;
    (void)source;
    memcpy(reply, bytes, size);
    return size;
}

static int listen_everywhere(void **state) {
    Site *site = *state = test_calloc(1, sizeof(Site));
    site->address = (Address){"0.0.0.0", 0};
    site->server = transport_listen(&site->address, SLOTS, &error);
    if (site->server) transport_answer_with(site->server, echo, NULL);
    site->stranger = socket(AF_INET, SOCK_DGRAM | SOCK_NONBLOCK, 0);
    return !site->server;
}

static int close_site(void **state) {
    Site *site = *state;
    for (size_t i = 0; i < site->count; i++) transport_close(site->clients[i], DISCONNECT_LEFT);
    transport_close(site->server, DISCONNECT_SERVER_STOPPED);
    close(site->stranger);
    test_free(site);
    return 0;
}

static Address address_at(const Site *site, uint32_t ip) {
    Address address = {.port = site->address.port};
    snprintf(address.host, sizeof address.host, "%s", ip_text(ip).text);
    return address;
}

static struct sockaddr_in socket_address_at(const Site *site, uint32_t ip) {
    return (struct sockaddr_in){
        .sin_family = AF_INET, .sin_port = htons(site->address.port), .sin_addr = {htonl(ip)}};
}

static bool move_to(Site *site, uint32_t ip) {
    Address address = address_at(site, ip);
    address.port = 1;  // which a move ignores
    return transport_move(site->server, &address, &error);
}

static void drain(Transport *transport) {
    for (TransportEvent event; transport_poll(transport, &event);) continue;
}

/// The next event of `transport`, while `other` keeps going too. It finishes the round.
static TransportEvent await(Transport *transport, Transport *other, TransportEventKind kind) {
    TransportEvent event, next;
    for (Nanoseconds end = clock_now() + PATIENCE; !transport_poll(transport, &event);) {
        assert_true(clock_now() < end);
        if (other) drain(other);
    }
    assert_int_equal(event.kind, kind);
    assert_false(transport_poll(transport, &next));
    return event;
}

static Transport *dial(Site *site, uint32_t ip) {
    Address address = address_at(site, ip);
    Transport *client = site->clients[site->count++] = transport_dial(&address, &error);
    transport_flush(client);
    return client;
}

static uint32_t join(Site *site, uint32_t ip) {
    Transport *client = dial(site, ip);
    return site->peers[site->count - 1] = await(site->server, client, TRANSPORT_CONNECTED).peer;
}

static void leave(Site *site, size_t client) {
    transport_close(site->clients[client], DISCONNECT_LEFT);
    site->clients[client] = NULL;
    assert_int_equal(await(site->server, NULL, TRANSPORT_DISCONNECTED).peer, site->peers[client]);
}

static void assert_all_can_talk(Site *site) {
    for (size_t i = 0; i < site->count; i++) {
        Transport *client = site->clients[i];
        if (!client) continue;
        transport_send(client, &(Datagram){.size = 1});
        assert_int_equal(await(site->server, client, TRANSPORT_MESSAGE).peer, site->peers[i]);
        transport_send(site->server, &(Datagram){.peer = site->peers[i], .size = (uint32_t)i + 1});
        transport_flush(site->server);
        assert_int_equal(await(client, NULL, TRANSPORT_MESSAGE).size, i + 1);
    }
}

static void send_plain(Site *site, uint32_t ip, const void *bytes, size_t size) {
    struct sockaddr_in to = socket_address_at(site, ip);
    assert_int_equal(sendto(site->stranger, bytes, size, 0, (struct sockaddr *)&to, sizeof to),
                     size);
}

/// ENet's request for a connection, with an MTU of 1,400 and one channel.
static void send_request(Site *site, uint32_t ip) {
    const uint8_t bytes[REQUEST_BYTES] = {0x8f, 0xff,     [4] = 0x82, 0xff,    0,
                                          1,    [14] = 5, 120,        [23] = 1};
    send_plain(site, ip, bytes, sizeof bytes);
}

/// Where the first reply to the stranger came from, or 0 if it gets none.
static uint32_t replier(Site *site) {
    struct sockaddr_in from = {0};
    socklen_t size = sizeof from;
    for (int i = 0; i < 100; i++) {
        drain(site->server);
        if (recvfrom(site->stranger, NULL, 0, 0, (struct sockaddr *)&from, &size) == 0) break;
        clock_sleep_until(clock_now() + MILLISECOND);
    }
    return ntohl(from.sin_addr.s_addr);
}

static uint32_t ask(Site *site, uint32_t ip) {
    send_plain(site, ip, "?", 1);
    return replier(site);
}

/// Another program's socket on the listener's port, or -1 if it is refused.
static int bind_rival(const Site *site, uint32_t ip, int option) {
    int rival = socket(AF_INET, SOCK_DGRAM, 0), yes = 1;
    if (option) setsockopt(rival, SOL_SOCKET, option, &yes, sizeof yes);
    struct sockaddr_in local = socket_address_at(site, ip);
    if (bind(rival, (struct sockaddr *)&local, sizeof local) == 0) return rival;
    close(rival);
    return -1;
}

static bool is_free(const Site *site, uint32_t ip, int option) {
    int rival = bind_rival(site, ip, option);
    return rival >= 0 && close(rival) == 0;
}

static int count_open_files(void) {
    DIR *folder = opendir("/proc/self/fd");
    int count = 0;
    while (readdir(folder)) count++;
    closedir(folder);
    return count;
}

static void every_address_can_be_joined_and_all_share_the_slots(void **state) {
    Site *site = *state;
    for (uint32_t i = 0; i < SLOTS; i++) assert_int_equal(join(site, IPV4_LOOPBACK + i % 3), i);
    send_request(site, IPV4_LOOPBACK + 9);
    assert_int_equal(replier(site), 0);
    leave(site, 1);
    leave(site, 3);
    assert_int_equal(join(site, IPV4_LOOPBACK), 1);
    assert_int_equal(join(site, IPV4_LOOPBACK + 9), 3);
    assert_all_can_talk(site);
}

static void first_requests_that_come_together_are_each_answered_at_once(void **state) {
    Site *site = *state;
    for (uint32_t i = 0; i < SLOTS; i++) dial(site, SECOND_ADDRESS + i % 2);
    drain(site->server);
    for (size_t i = 0; i < SLOTS; i++) await(site->clients[i], NULL, TRANSPORT_CONNECTED);
}

static void a_stranger_is_answered_from_the_address_that_it_asked(void **state) {
    Site *site = *state;
    assert_int_equal(ask(site, SECOND_ADDRESS), SECOND_ADDRESS);
    join(site, SECOND_ADDRESS);
    assert_int_equal(ask(site, SECOND_ADDRESS), SECOND_ADDRESS);
    assert_int_equal(ask(site, IPV4_LOOPBACK), IPV4_LOOPBACK);
}

static void requests_to_many_addresses_leave_one_socket_for_each_slot(void **state) {
    Site *site = *state;
    // All stay open, since a request from a reused port would count as a repeat.
    int strangers[200], first = site->stranger;
    for (size_t i = 0; i < 200; i++) strangers[i] = socket(AF_INET, SOCK_DGRAM | SOCK_NONBLOCK, 0);
    int before = count_open_files();
    for (uint32_t i = 0; i < 200; i++) {
        site->stranger = strangers[i];
        send_request(site, SECOND_ADDRESS + i);
        assert_int_equal(replier(site), SECOND_ADDRESS + i);
    }
    assert_int_equal(count_open_files(), before + SLOTS);
    for (size_t i = 0; i < 200; i++) close(strangers[i]);
    site->stranger = first;
    join(site, IPV4_LOOPBACK);
    assert_all_can_talk(site);
}

static void strays_and_a_broadcast_request_open_no_socket_and_hold_nothing_up(void **state) {
    Site *site = *state;
    transport_answer_with(site->server, NULL, NULL);
    const uint8_t zeroes[5000] = {0};
    const size_t sizes[] = {0, 1, REQUEST_BYTES, sizeof zeroes};
    for (size_t i = 0; i < 4; i++) send_plain(site, SECOND_ADDRESS, zeroes, sizes[i]);
    setsockopt(site->stranger, SOL_SOCKET, SO_BROADCAST, &(int){1}, sizeof(int));
    send_request(site, UINT32_C(0x7fffffff));  // loopback's broadcast address
    int before = count_open_files();
    assert_int_equal(replier(site), 0);
    assert_int_equal(count_open_files(), before);
    assert_int_equal(transport_stats(site->server).strays, 5);
    join(site, SECOND_ADDRESS);
}

static void a_flood_at_one_address_starves_no_other(void **state) {
    Site *site = *state;
    join(site, IPV4_LOOPBACK);
    join(site, SECOND_ADDRESS);
    transport_answer_with(site->server, NULL, NULL);
    for (size_t flooded = 0; flooded < 2; flooded++) {
        transport_send(site->clients[1 - flooded], &(Datagram){.size = 1});
        transport_flush(site->clients[1 - flooded]);
        int messages = 0;
        for (int round = 0; round < 2; round++) {
            for (int i = 0; i < 300; i++)
                send_plain(site, IPV4_LOOPBACK + (uint32_t)flooded, "", 0);
            for (TransportEvent event; transport_poll(site->server, &event);) messages++;
        }
        assert_int_equal(messages, 1);
        drain(site->server);
    }
}

static void no_other_program_can_share_the_port(void **state) {
    Site *site = *state;
    join(site, SECOND_ADDRESS);
    for (int moves = 0; moves < 2; moves++) {
        const uint32_t addresses[] = {INADDR_ANY, SECOND_ADDRESS, SECOND_ADDRESS + 1};
        for (size_t i = 0; i < 3; i++) {
            assert_false(is_free(site, addresses[i], SO_REUSEADDR));
            assert_false(is_free(site, addresses[i], SO_REUSEPORT));
        }
        assert_null(transport_listen(&site->address, 1, &error));
        assert_true(move_to(site, IPV4_LOOPBACK));
        assert_false(is_free(site, IPV4_LOOPBACK, SO_REUSEPORT));
        assert_true(move_to(site, INADDR_ANY));
    }
}

static void a_move_to_loopback_keeps_connections_and_shuts_out_strangers(void **state) {
    Site *site = *state;
    join(site, SECOND_ADDRESS);
    assert_true(move_to(site, IPV4_LOOPBACK));
    assert_true(is_free(site, SECOND_ADDRESS + 1, 0));
    send_request(site, SECOND_ADDRESS);
    assert_int_equal(ask(site, SECOND_ADDRESS), 0);
    assert_int_equal(ask(site, IPV4_LOOPBACK), IPV4_LOOPBACK);
    join(site, IPV4_LOOPBACK);
    assert_all_can_talk(site);

    leave(site, 0);
    leave(site, 1);
    assert_true(is_free(site, SECOND_ADDRESS, 0));
    join(site, IPV4_LOOPBACK);
    assert_true(move_to(site, INADDR_ANY));
    join(site, SECOND_ADDRESS);
    assert_all_can_talk(site);
}

static void a_connection_that_was_half_open_at_a_move_is_not_completed(void **state) {
    Site *site = *state;
    Transport *late = dial(site, SECOND_ADDRESS);
    drain(site->server);
    assert_true(move_to(site, IPV4_LOOPBACK));
    await(late, NULL, TRANSPORT_CONNECTED);
    TransportEvent event;
    assert_false(transport_poll(site->server, &event));
    assert_true(is_free(site, SECOND_ADDRESS, 0));
}

static void a_move_that_fails_changes_nothing(void **state) {
    Site *site = *state;
    assert_true(move_to(site, IPV4_LOOPBACK));
    int rival = bind_rival(site, SECOND_ADDRESS, 0);
    assert_true(rival >= 0);
    join(site, IPV4_LOOPBACK);
    const uint32_t taken[] = {INADDR_ANY, SECOND_ADDRESS};
    for (size_t i = 0; i < 2; i++) {
        assert_false(move_to(site, taken[i]));
        assert_non_null(strstr(error.message, "the port is in use"));
    }
    close(rival);
    assert_true(is_free(site, SECOND_ADDRESS, 0));
    assert_false(is_free(site, IPV4_LOOPBACK, SO_REUSEADDR));
    join(site, IPV4_LOOPBACK);
    assert_all_can_talk(site);
}

#define site_test(test) cmocka_unit_test_setup_teardown(test, listen_everywhere, close_site)

int main(void) {
    const struct CMUnitTest tests[] = {
        site_test(every_address_can_be_joined_and_all_share_the_slots),
        site_test(first_requests_that_come_together_are_each_answered_at_once),
        site_test(a_stranger_is_answered_from_the_address_that_it_asked),
        site_test(requests_to_many_addresses_leave_one_socket_for_each_slot),
        site_test(strays_and_a_broadcast_request_open_no_socket_and_hold_nothing_up),
        site_test(a_flood_at_one_address_starves_no_other),
        site_test(no_other_program_can_share_the_port),
        site_test(a_move_to_loopback_keeps_connections_and_shuts_out_strangers),
        site_test(a_connection_that_was_half_open_at_a_move_is_not_completed),
        site_test(a_move_that_fails_changes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
