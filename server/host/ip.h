// IPv4 addresses as numbers, in network byte order, and as text.
#pragma once

#include <arpa/inet.h>
#include <stdbool.h>

typedef struct {
    char text[INET_ADDRSTRLEN];
} IpText;

static inline IpText ip_text(uint32_t ip) {
    IpText result;
    inet_ntop(AF_INET, &ip, result.text, sizeof result.text);
    return result;
}

/// Takes four numbers with dots, and nothing else.
static inline bool ip_parse(const char *text, uint32_t *ip) {
    return inet_pton(AF_INET, text, ip) == 1;
}
