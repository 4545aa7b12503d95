// The servers that have answered of late, each once. All zeroes is an empty list.
#pragma once

#include "common/net/address.h"
#include "common/net/discovery/status.h"
#include "common/protocol/time.h"

enum { MAX_FOUND_SERVERS = 64, FORGET_SERVER_SECONDS = 4 };

typedef struct {
    Address address;            // with an IPv4 address for a host
    uint32_t protocol_version;  // it can be joined if this is PROTOCOL_VERSION
    ServerStatus status;
} FoundServer;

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
