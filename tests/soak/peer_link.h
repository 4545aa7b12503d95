// One connection's two directions, and the checks on what goes over it.
#pragma once

#include "client/connection/simulated_link.h"
#include "client/session/session.h"
#include "tests/soak/findings.h"

typedef struct {
    SimulatedLink carrier;
    uint32_t bytes[TICKS_PER_SECOND];  // by tick: sent, lost or not, with headers
    uint32_t second;                   // their sum
} Direction;

typedef enum { UP, DOWN, DIRECTION_COUNT } Way;

/// It outlives a client that vanishes, until the server gives up. All zeroes is closed.
typedef struct {
    bool is_open;
    bool has_joined;  // by the server's account
    Name name;        // of its player
    Direction ways[DIRECTION_COUNT];
    uint64_t shots_sent;   // by the client's count
    uint64_t shots_fired;  // that have appeared in the game
    uint64_t next_shot;    // the lowest number, from 0, that has not been passed
} PeerLink;

void peer_link_open(PeerLink *link, Name name, Random *random);
void peer_link_close(PeerLink *link);
void peer_link_set_faults(PeerLink *link, LinkFaults up, LinkFaults down);

/// Call it at the start of each tick.
void peer_link_begin_tick(PeerLink *link, uint64_t tick);

/// Checks the cap over the second that ends with the findings' tick.
void peer_link_send(PeerLink *link, Way way, const Datagram *datagram, Nanoseconds now,
                    Findings *findings);

/// The player's shot of this number, counted from 0, has appeared in the game.
void peer_link_note_shot(PeerLink *link, uint64_t number, Findings *findings);

/// Holds the client's count of shots against the game's. Once `is_settled`, none may be pending.
void peer_link_check_shots(const PeerLink *link, ClientStats client, bool is_settled,
                           Findings *findings);

/// Bytes of heap that its queues hold, which are no part of the product.
size_t peer_link_heap(const PeerLink *link);
