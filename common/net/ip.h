// IPv4 addresses, as in common/base/ipv4.h, to and from text.
#pragma once

#include <arpa/inet.h>
#include <stdbool.h>

typedef struct {
    char text[INET_ADDRSTRLEN];
} IpText;

static inline IpText ip_text(uint32_t ip) {
    IpText result;
    inet_ntop(AF_INET, &(struct in_addr){htonl(ip)}, result.text, sizeof result.text);
    return result;
}

/// Takes four numbers with dots, and nothing else.
static inline bool ip_parse(const char *text, uint32_t *ip) {
    struct in_addr address;
    if (inet_pton(AF_INET, text, &address) != 1) return false;
    *ip = ntohl(address.s_addr);
    return true;
}
