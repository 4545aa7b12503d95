// A transport's sockets, which all have one port. ENet cannot choose a datagram's source address,
// and a client ignores a reply from any address but the one that it dialled. So each local address
// in use has an ENet host of its own, and a socket on 0.0.0.0 only gets what is sent elsewhere.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include <enet/enet.h>

#include "common/base/array.h"

/// Addresses are as in ipv4.h.
typedef struct {
    ARRAY(ENetHost *) hosts;
    size_t peer_count;  // of each host
    int wildcard;       // a socket, while `address` is 0.0.0.0; otherwise -1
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

// ---- The socket on 0.0.0.0, which learns where each datagram was sent ----

typedef struct {
    struct sockaddr_in source;
    uint32_t local;  // as in ipv4.h: where it was sent, or for a broadcast our address on that net
    bool is_unicast;
    size_t size;
    uint8_t bytes[4096];  // a longer datagram is cut short
} Arrival;

/// Copies the next datagram, and leaves it in the socket. Returns false if none waits.
bool wildcard_peek(int socket, Arrival *arrival);

/// Sends to an arrival's source, from its local address.
bool wildcard_reply(int socket, const Arrival *arrival, const uint8_t *bytes, size_t size);
