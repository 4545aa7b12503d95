// Numbers the peers of all of a transport's ENet hosts, and decides which requests get a number.
#pragma once

#include <stdbool.h>

#include <enet/enet.h>

#include "common/protocol/time.h"

typedef struct {
    ENetPeer *peer;             // whose `data` points back here; or NULL
    Nanoseconds waiting_since;  // while it is half open or closing
} PeerSlot;

typedef struct {
    PeerSlot *items;
    size_t count;        // each host has as many peers
    size_t per_address;  // the most that one remote address may hold, unless it is loopback
} PeerSlots;

/// ENet's state of the slot's peer, which is DISCONNECTED if the slot is free.
ENetPeerState slot_state(const PeerSlot *slot);

void slot_assign(PeerSlot *slot, ENetPeer *peer);

/// Gives a slot to the peer that `host` will use for the request that it has just read. Returns
/// false if there is none for it, and then ENet must not see the request.
bool slots_reserve(PeerSlots *slots, ENetHost *host, Nanoseconds now);

/// Frees those that have been half open or closing for too long.
void slots_expire(PeerSlots *slots, Nanoseconds now);

/// If no peer of `host` is in use, forgets them all and returns true: the host may be destroyed.
bool slots_release_host(PeerSlots *slots, const ENetHost *host);
