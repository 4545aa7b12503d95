// Keeps a list of the servers on the LAN. No call blocks.
#pragma once

#include "common/net/address.h"
#include "common/net/discovery/status.h"
#include "common/protocol/time.h"

// ---- Where to ask ----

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

// ---- Who has answered ----

enum { MAX_FOUND_SERVERS = 64, FORGET_SERVER_SECONDS = 4 };

typedef struct {
    Address address;            // with an IPv4 address for a host
    uint32_t protocol_version;  // it can be joined if this is PROTOCOL_VERSION
    ServerStatus status;
} FoundServer;

/// Those that have answered of late, each once. All zeroes is an empty list.
typedef struct {
    FoundServer servers[MAX_FOUND_SERVERS];
    struct {
        uint64_t id;
        Nanoseconds at;
    } heard[MAX_FOUND_SERVERS];
    size_t count;
} ServerList;

/// A server with several addresses keeps the one that was heard first. A full list takes no more.
void server_list_note(ServerList *list, const FoundServer *server, uint64_t id, Nanoseconds now);

/// Drops those that have been silent for FORGET_SERVER_SECONDS.
void server_list_forget(ServerList *list, Nanoseconds now);

// ---- The finder ----

/// The variable of the environment in which a player names where to look.
#define LAN_VARIABLE "TOPPLE_LAN"

typedef struct Finder Finder;

/// Looks where LAN_VARIABLE says: at IPv4 addresses with commas between, each with a :PORT or else
/// on LAN_PORT_COUNT ports. If that is unset or empty, it BROADCASTS on every interface, and asks
/// loopback. Returns NULL on failure. Nothing is sent before the first update.
Finder *finder_open(Error *error);

/// Accepts NULL.
void finder_close(Finder *finder);

/// Takes the replies that have come, and asks again once a second. Call it each frame while the
/// list shows.
void finder_update(Finder *finder, Nanoseconds now);

/// In the order in which they were found, so that rows stay put. Valid until the next update.
const FoundServer *finder_servers(const Finder *finder, size_t *count);
