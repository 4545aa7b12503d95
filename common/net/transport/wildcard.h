// A UDP socket for 0.0.0.0 that learns which of the machine's addresses each datagram was sent to.
#pragma once

#include <netinet/in.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    struct sockaddr_in source;
    uint32_t local;  // as in ipv4.h: where it was sent, or for a broadcast our address on that net
    bool is_unicast;
    size_t size;
    uint8_t bytes[4096];  // a longer datagram is cut short
} Arrival;

/// Returns a socket that never blocks and is not yet bound, or -1 with errno set.
int wildcard_open(void);

/// Copies the next datagram, and leaves it in the socket. Returns false if none waits.
bool wildcard_peek(int socket, Arrival *arrival);

/// Takes the next datagram out of the socket.
void wildcard_discard(int socket);

/// Sends to an arrival's source, from its local address.
bool wildcard_reply(int socket, const Arrival *arrival, const uint8_t *bytes, size_t size);
