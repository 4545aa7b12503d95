// A server's address, as people type it.
#pragma once

#include <stdint.h>

#include "common/base/error.h"

typedef struct {
    char host[254];  // a name, or an IPv4 address
    uint16_t port;
} Address;

/// Reads HOST or HOST:PORT. Without a port it is DEFAULT_PORT. Looks nothing up.
bool address_parse(const char *text, Address *address, Error *error);
