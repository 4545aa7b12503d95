// The addresses here are only printed. They come from the ranges set aside for documentation.

#include <arpa/inet.h>
#include <net/if.h>
#include <string.h>

#include "client/visit/invitation.h"
#include "tests/support/test.h"

static const struct {
    const char *address;  // NULL for an interface that has none
    unsigned flags;
} INTERFACES[] = {
    {"127.0.0.1", IFF_UP | IFF_RUNNING | IFF_LOOPBACK},
    {NULL, IFF_UP | IFF_RUNNING},
    {"203.0.113.1", IFF_UP},  // unplugged
    {"192.0.2.7", IFF_UP | IFF_RUNNING},
    {"198.51.100.9", IFF_UP | IFF_RUNNING},
};

enum { NO_NETWORK = 3, ONE_NETWORK, TWO_NETWORKS };  // how many of those a machine has

static void assert_invitation(Listening server, int interface_count, const char *expected) {
    struct sockaddr_in addresses[TWO_NETWORKS] = {0};
    struct ifaddrs list[TWO_NETWORKS] = {0};
    for (int i = 0; i < interface_count; i++) {
        list[i].ifa_next = i + 1 < interface_count ? &list[i + 1] : NULL;
        list[i].ifa_flags = INTERFACES[i].flags;
        if (!INTERFACES[i].address) continue;
        addresses[i].sin_family = AF_INET;
        inet_pton(AF_INET, INTERFACES[i].address, &addresses[i].sin_addr);
        list[i].ifa_addr = (struct sockaddr *)&addresses[i];
    }
    char text[256] = "";
    FILE *out = fmemopen(text, sizeof text, "w");
    invitation_print(out, &server, list);
    fclose(out);
    assert_string_equal(text, expected);

    // The screen gives the first of the same addresses.
    Address address;
    bool is_open = invitation_address(&server, list, &address);
    assert_int_equal(is_open, strstr(expected, "A friend") != NULL);
    const char *first = strstr(expected, "topple ") + strlen("topple ");
    if (is_open) assert_memory_equal(first, address.host, strlen(address.host));
}

static void names_each_address_that_a_friend_could_reach(void **state) {
    (void)state;
    Listening server = {.address = {"0.0.0.0", 7447}};
    assert_invitation(server, TWO_NETWORKS,
                      "A friend can join with:\n    topple 192.0.2.7\n"
                      "or:\n    topple 198.51.100.9\n");
    server.address = (Address){"198.51.100.9", 9000};
    assert_invitation(server, TWO_NETWORKS,
                      "A friend can join with:\n    topple 198.51.100.9:9000\n");
}

static void says_when_the_default_port_was_taken(void **state) {
    (void)state;
    assert_invitation((Listening){.address = {"0.0.0.0", 40001}, .default_port_was_taken = true},
                      ONE_NETWORK,
                      "Port 7447 is taken, so this world is on port 40001.\n"
                      "A friend can join with:\n    topple 192.0.2.7:40001\n");
}

static void says_when_no_other_machine_can_join(void **state) {
    (void)state;
    const char *expected = "Only this machine can join, with:\n    topple 127.0.0.1\n";
    assert_invitation((Listening){.address = {"0.0.0.0", 7447}}, NO_NETWORK, expected);
    assert_invitation((Listening){.address = {"127.0.0.1", 7447}}, TWO_NETWORKS, expected);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(names_each_address_that_a_friend_could_reach),
        cmocka_unit_test(says_when_the_default_port_was_taken),
        cmocka_unit_test(says_when_no_other_machine_can_join),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
