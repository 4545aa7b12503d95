// Where a finder sends its queries.
#pragma once

#include "common/net/discovery/finder.h"

typedef struct {
    uint32_t address;  // as in ipv4.h
    uint16_t first_port, port_count;
} Target;

typedef struct {
    Target items[MAX_LAN_TARGETS];
    size_t count;
} Targets;

/// Reads a value of LAN_VARIABLE. One that names nothing gives no targets.
bool targets_parse(const char *text, Targets *targets, Error *error);

/// Loopback, and the broadcast address of each interface that is up.
Targets targets_of_interfaces(void);
