#include "common/net/discovery/targets.h"

#include <arpa/inet.h>
#include <ifaddrs.h>
#include <net/if.h>
#include <stdio.h>
#include <string.h>

#include "common/base/ipv4.h"
#include "common/net/ip.h"
#include "common/protocol/limits.h"

#define SEPARATORS ", "

static QueryTarget usual_ports_of(uint32_t address) {
    return (QueryTarget){address, DEFAULT_PORT, LAN_PORT_COUNT};
}

static bool parse_target(const char *word, QueryTarget *target, Error *error) {
    Address address;
    if (!address_parse(word, &address, error)) return false;
    uint32_t ip;
    if (!ip_parse(address.host, &ip))
        return error_fail(error, "\"%s\" is not an IPv4 address; use a list such as %s", word,
                          "192.168.1.7,10.0.0.2:7500");
    *target = usual_ports_of(ip);
    if (strchr(word, ':')) *target = (QueryTarget){target->address, address.port, 1};
    return true;
}

bool targets_parse(const char *text, QueryTargets *targets, Error *error) {
    targets->count = 0;
    for (text += strspn(text, SEPARATORS); *text; text += strspn(text, SEPARATORS)) {
        if (targets->count == MAX_LAN_TARGETS)
            return error_fail(error, "at most %d addresses can be named", MAX_LAN_TARGETS);
        size_t length = strcspn(text, SEPARATORS);
        char word[64];
        snprintf(word, sizeof word, "%.*s", (int)length, text);
        if (!parse_target(word, &targets->items[targets->count++], error)) return false;
        text += length;
    }
    return true;
}

static uint32_t ipv4_of(const struct sockaddr *address) {
    struct sockaddr_in internet;
    memcpy(&internet, address, sizeof internet);
    return ntohl(internet.sin_addr.s_addr);
}

static void add_once(QueryTargets *targets, uint32_t address) {
    for (size_t i = 0; i < targets->count; i++)
        if (targets->items[i].address == address) return;
    if (targets->count < MAX_LAN_TARGETS)
        targets->items[targets->count++] = usual_ports_of(address);
}

QueryTargets targets_of_interfaces(void) {
    QueryTargets targets = {0};
    add_once(&targets, IPV4_LOOPBACK);
    struct ifaddrs *interfaces;
    if (getifaddrs(&interfaces) != 0) return targets;
    const unsigned wanted = IFF_UP | IFF_BROADCAST;
    for (const struct ifaddrs *each = interfaces; each; each = each->ifa_next) {
        if ((each->ifa_flags & wanted) != wanted || !each->ifa_addr || !each->ifa_netmask
            || each->ifa_addr->sa_family != AF_INET)
            continue;
        // From the mask, since an address that was set by hand often has no ifa_broadaddr.
        add_once(&targets, ipv4_of(each->ifa_addr) | ~ipv4_of(each->ifa_netmask));
    }
    freeifaddrs(interfaces);
    return targets;
}
