// The addresses here are only printed. They come from the ranges set aside for documentation.

#include <arpa/inet.h>
#include <net/if.h>
#include <string.h>

#include "client/connection/invitation.h"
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
    if (is_open)
        assert_memory_equal(strstr(expected, "topple ") + strlen("topple "), address.host,
                            strlen(address.host));
}

#define NO_PASSWORD "There is no password, so anyone who can reach this machine can join.\n"

static void names_each_address_that_a_friend_could_reach(void **state) {
    (void)state;
    Listening server = {.address = {"0.0.0.0", 7447}};
    assert_invitation(server, TWO_NETWORKS,
                      "A friend can join with:\n    topple 192.0.2.7\n"
                      "or:\n    topple 198.51.100.9\n" NO_PASSWORD);
    server.address = (Address){"198.51.100.9", 9000};
    assert_invitation(server, TWO_NETWORKS,
                      "A friend can join with:\n    topple 198.51.100.9:9000\n" NO_PASSWORD);
}

static void says_when_friends_need_a_password(void **state) {
    (void)state;
    assert_invitation((Listening){{"0.0.0.0", 40001}, .has_password = true}, ONE_NETWORK,
                      "A friend can join with:\n    topple 192.0.2.7:40001\n"
                      "They need the password too, in --password-file FILE or in "
                      "TOPPLE_PASSWORD.\n");
}

static void calls_a_game_private_only_if_a_new_network_would_leave_it_so(void **state) {
    (void)state;
    assert_invitation((Listening){.address = {"127.0.0.1", 7447}}, TWO_NETWORKS,
                      "Only this machine can join, with:\n    topple 127.0.0.1\n");
    assert_invitation(
        (Listening){.address = {"0.0.0.0", 7447}}, NO_NETWORK,
        "Friends can join on port 7447, once this machine is on a network.\n" NO_PASSWORD);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(names_each_address_that_a_friend_could_reach),
        cmocka_unit_test(says_when_friends_need_a_password),
        cmocka_unit_test(calls_a_game_private_only_if_a_new_network_would_leave_it_so),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
