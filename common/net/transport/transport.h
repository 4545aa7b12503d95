// Connections that carry unreliable messages, over ENet. One thread at a time may use a transport.
// A silent connection never ends by itself: the sessions notice silence, and say why.
#pragma once

#include <stddef.h>

#include "common/base/ipv4.h"
#include "common/net/address.h"
#include "common/protocol/outbox.h"

typedef struct Transport Transport;

typedef enum { TRANSPORT_CONNECTED, TRANSPORT_MESSAGE, TRANSPORT_DISCONNECTED } TransportEventKind;

typedef struct {
    TransportEventKind kind;
    uint32_t peer;         // below the transport's count of peers, and reused
    uint32_t address;      // of a connection: the other side's, as in ipv4.h
    uint32_t reason;       // of a disconnection: the other side's DisconnectReason
    const uint8_t *bytes;  // of a message; valid until the next event
    size_t size;           // at most MAX_DATAGRAM_BYTES
} TransportEvent;

typedef struct {
    uint64_t strays;  // datagrams that were no part of a connection, and got no answer
    uint64_t errors;  // reads and sends that failed
} TransportStats;

/// Looks `address` up, which may block, and replaces its host with the IPv4 address that it has.
bool transport_resolve(Address *address, Error *error);

/// Accepts up to `peer_count` connections at a resolved address. A port of 0 is replaced with the
/// free one that was picked. Returns NULL on failure.
Transport *transport_listen(Address *address, size_t peer_count, Error *error);

/// From now on a listener accepts connections and answers queries only at `address->host`, which
/// is resolved, on the port that it has. Connections that exist stay, and a socket at another
/// address closes in the first poll after its last one ends. On failure nothing changes. Call it
/// between runs of transport_poll.
bool transport_move(Transport *transport, const Address *address, Error *error);

/// Keeps each address but loopback's to a few more slots than `connections`, counting those that
/// are half open or closing. Further requests get no reply.
void transport_limit_per_address(Transport *transport, uint32_t connections);

/// Returns the size of the `reply` to a datagram from the address `source`, or 0 for none. A reply
/// is at most as long as the datagram, so that a forged source gains nothing.
typedef size_t TransportAnswer(void *context, uint32_t source, const uint8_t *bytes, size_t size,
                               uint8_t reply[MAX_DATAGRAM_BYTES]);

/// Has a listener offer `answer` each datagram that is no part of a connection.
void transport_answer_with(Transport *transport, TransportAnswer *answer, void *context);

/// Begins to connect to a resolved address, as peer 0. Returns NULL on failure.
Transport *transport_dial(const Address *address, Error *error);

/// Closes every connection with that reason. A listener waits up to half a second for that to be
/// heard. Accepts NULL.
void transport_close(Transport *transport, DisconnectReason reason);

/// Gives the next event, without blocking. Call it until it returns false, which it does after a
/// bounded amount of work however much arrives.
bool transport_poll(Transport *transport, TransportEvent *event);

/// Queues a disconnection, or a message that is not empty. One for a peer that is not connected is
/// dropped. After a disconnection that goes unanswered, the peer's number is freed with no event.
void transport_send(Transport *transport, const Datagram *datagram);

/// Sends what is queued.
void transport_flush(Transport *transport);

TransportStats transport_stats(const Transport *transport);
