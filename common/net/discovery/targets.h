// Where a finder sends its queries.
#pragma once

#include <stddef.h>

#include "common/net/address.h"

enum {
    LAN_PORT_COUNT = 8,  // from DEFAULT_PORT up
    MAX_LAN_TARGETS = 32,
};

typedef struct {
    uint32_t address;  // as in ipv4.h
    uint16_t first_port, port_count;
} QueryTarget;

typedef struct {
    QueryTarget items[MAX_LAN_TARGETS];
    size_t count;
} QueryTargets;

/// Reads addresses with commas between, each with or without a :PORT. A text that names nothing
/// gives no targets.
bool targets_parse(const char *text, QueryTargets *targets, Error *error);

/// Loopback, and the broadcast address of each interface that is up.
QueryTargets targets_of_interfaces(void);
