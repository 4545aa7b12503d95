// Real sockets: on loopback, and for broadcasts in network namespaces that have no way out.
#include <fcntl.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "common/net/discovery/beacon.h"
#include "common/net/discovery/finder.h"
#include "tests/support/test.h"

enum { PATIENCE = 5000 };  // steps of a millisecond

typedef struct {
    Address address;
    Transport *transport;
    Beacon beacon;
} Server;

static Error error;

static void serve(Server *server, Address address, const char *name) {
    *server = (Server){.address = address};
    server->transport = transport_listen(&server->address, 1, &error);
    assert_non_null(server->transport);
    beacon_set(&server->beacon, server->transport, &(ServerStatus){.name = name_from(name)});
}

/// Returns whether anyone connected.
static bool step(Transport *transport) {
    bool has_connected = false;
    for (TransportEvent event; transport_poll(transport, &event);)
        has_connected |= event.kind == TRANSPORT_CONNECTED;
    usleep(1000);
    return has_connected;
}

static size_t count_of(const Finder *finder) {
    size_t count;
    finder_servers(finder, &count);
    return count;
}

static const FoundServer *await(Finder *finder, Server *server, const char *name, Nanoseconds now) {
    for (int i = 0; i < PATIENCE; i++) {
        finder_update(finder, now);
        size_t count;
        const FoundServer *found = finder_servers(finder, &count);
        for (size_t row = 0; row < count; row++)
            if (strcmp(found[row].status.name.text, name) == 0) return &found[row];
        step(server->transport);
    }
    fail_msg("\"%s\" was not found", name);
    abort();
}

static void a_full_server_is_found_followed_and_forgotten(void **state) {
    (void)state;
    Server server;
    serve(&server, (Address){"127.0.0.1", 0}, "민준의 성");
    Transport *player = transport_dial(&server.address, &error);
    for (int i = 0; !step(server.transport); i++) {
        assert_true(i < PATIENCE);
        step(player);
    }
    char targets[64];
    snprintf(targets, sizeof targets, "127.0.0.1:%u", server.address.port);
    setenv(LAN_VARIABLE, targets, 1);
    Finder *finder = finder_open(&error);
    assert_non_null(finder);

    const FoundServer *found = await(finder, &server, "민준의 성", 0);
    assert_string_equal(found->address.host, "127.0.0.1");
    assert_int_equal(found->address.port, server.address.port);
    assert_int_equal(found->protocol_version, PROTOCOL_VERSION);
    assert_int_equal(transport_stats(server.transport).strays, 0);

    beacon_set(&server.beacon, server.transport, &(ServerStatus){{"den"}, .players = 1});
    assert_int_equal(await(finder, &server, "den", SECOND)->status.players, 1);
    assert_int_equal(count_of(finder), 1);

    transport_close(player, DISCONNECT_NONE);
    transport_close(server.transport, DISCONNECT_NONE);
    finder_update(finder, 6 * SECOND);
    assert_int_equal(count_of(finder), 0);
    finder_close(finder);
}

static void a_bad_list_of_targets_is_named(void **state) {
    (void)state;
    setenv(LAN_VARIABLE, "127.0.0.1:none", 1);
    assert_null(finder_open(&error));
    assert_non_null(strstr(error.message, "TOPPLE_LAN: \"127.0.0.1:none\""));
}

static bool configure(const char *commands) {
    char line[512];
    snprintf(line, sizeof line, "set -e; PATH=$PATH:/usr/sbin:/sbin; %s", commands);
    return system(line) == 0;
}

/// Leaves this process in a namespace with one end of a cable, and returns the other end's.
static int lay_cable(void) {
    if (unshare(CLONE_NEWNET) != 0) return -1;
    int other = open("/proc/self/ns/net", O_RDONLY);
    char command[128];
    snprintf(command, sizeof command,
             "ip link add name near type veth peer name far netns /proc/self/fd/%d", other);
    return unshare(CLONE_NEWNET) == 0 && configure(command) ? other : -1;
}

static void a_broadcast_finds_each_server_once(void **state) {
    (void)state;
    int far = lay_cable();
    if (far < 0) {
        print_message("Skipped: this needs the right to make network namespaces, and veth.\n");
        skip();
    }
    assert_true(configure("ip link set lo up; ip address add 192.168.7.1/24 dev near;"
                          "ip link set near up"));
    unsetenv(LAN_VARIABLE);
    Finder *finder = finder_open(&error);
    Server own, other;  // the first hears both loopback's query and the broadcast
    serve(&own, (Address){"0.0.0.0", 7447}, "own");

    int near = open("/proc/self/ns/net", O_RDONLY);
    assert_int_equal(setns(far, CLONE_NEWNET), 0);
    assert_true(configure("ip address add 192.168.7.2/24 dev far; ip link set far up"));
    serve(&other, (Address){"0.0.0.0", 7454}, "other");
    assert_int_equal(setns(near, CLONE_NEWNET), 0);

    // A new cable may lose what is sent first.
    Nanoseconds now = 0;
    for (; count_of(finder) == 0; now += SECOND / 50) {
        assert_true(now < 100 * SECOND);
        step(other.transport);
        finder_update(finder, now);
    }
    const FoundServer *found = await(finder, &other, "other", now);
    assert_string_equal(found->address.host, "192.168.7.2");
    assert_int_equal(found->address.port, 7454);

    await(finder, &own, "own", now + SECOND);
    await(finder, &other, "other", now + SECOND);
    assert_int_equal(count_of(finder), 2);
    finder_close(finder);
    transport_close(own.transport, DISCONNECT_NONE);
    transport_close(other.transport, DISCONNECT_NONE);
    close(near);
    close(far);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_full_server_is_found_followed_and_forgotten),
        cmocka_unit_test(a_bad_list_of_targets_is_named),
        cmocka_unit_test(a_broadcast_finds_each_server_once),  // last: it stays in a namespace
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
