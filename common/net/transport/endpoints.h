// A transport's sockets, which all have one port. ENet cannot choose a datagram's source address,
// and a client ignores a reply from any address but the one that it dialled. So each local address
// in use has an ENet host of its own, and a socket on 0.0.0.0 only gets what is sent elsewhere.
#pragma once

#include <stdbool.h>

#include <enet/enet.h>

#include "common/base/array.h"

/// Addresses are as in ipv4.h.
typedef struct {
    ARRAY(ENetHost *) hosts;
    size_t peer_count;  // of each host
    int wildcard;       // as in wildcard.h, while `address` is 0.0.0.0; otherwise -1
    uint32_t address;   // where newcomers are accepted
    uint16_t port;      // 0 until a free one is picked
} Endpoints;

/// Adds a host whose socket is not bound. Returns NULL on failure, with errno set.
ENetHost *endpoints_add_unbound(Endpoints *endpoints);

/// The host at a local address, which is added if there is none. Returns NULL on failure, with
/// errno set.
ENetHost *endpoints_host_at(Endpoints *endpoints, uint32_t address);

/// Changes `address`, and keeps every host. On failure it sets errno, and changes nothing.
bool endpoints_listen(Endpoints *endpoints, uint32_t address);

/// Whether newcomers are accepted at this host's address.
bool endpoints_accepts(const Endpoints *endpoints, const ENetHost *host);

/// Destroys a host, and puts the last one in its place.
void endpoints_remove(Endpoints *endpoints, size_t index);

void endpoints_close(Endpoints *endpoints);
