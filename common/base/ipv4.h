// An IPv4 address is a number whose highest byte is the first: 127.0.0.1 is 0x7f000001.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#define IPV4_LOOPBACK UINT32_C(0x7f000001)

static inline bool ipv4_is_loopback(uint32_t address) {
    return address >> 24 == IPV4_LOOPBACK >> 24;
}
