#include "common/net/transport/enet_slots.h"

#include "common/base/ipv4.h"

#define HANDSHAKE_TIMEOUT (3 * SECOND)

ENetPeerState slot_state(const PeerSlot *slot) {
    return slot->peer ? slot->peer->state : ENET_PEER_STATE_DISCONNECTED;
}

void slot_assign(PeerSlot *slot, ENetPeer *peer) {
    PeerSlot *previous = peer->data;
    if (previous) previous->peer = NULL;
    if (slot->peer) slot->peer->data = NULL;
    slot->peer = peer;
    peer->data = slot;
}

/// Requests from forged addresses are never completed, and would soon hold every slot. So when none
/// is free, the one that has waited longest gives way, though not to a repeated request.
static PeerSlot *choose_slot(PeerSlots *slots, ENetAddress source) {
    PeerSlot *first_free = NULL, *oldest = NULL;
    size_t from_address = 0;
    bool is_repeat = false;
    for (PeerSlot *slot = slots->items; slot < slots->items + slots->count; slot++) {
        ENetPeerState state = slot_state(slot);
        if (state == ENET_PEER_STATE_DISCONNECTED) {
            if (!first_free) first_free = slot;
            continue;
        }
        if (slot->peer->address.host == source.host) {
            from_address++;
            is_repeat |= slot->peer->address.port == source.port;
        }
        if (state == ENET_PEER_STATE_ACKNOWLEDGING_CONNECT
            && (!oldest || slot->waiting_since < oldest->waiting_since))
            oldest = slot;
    }
    if (from_address >= slots->per_address && !ipv4_is_loopback(ENET_NET_TO_HOST_32(source.host)))
        return NULL;
    if (first_free) return first_free;
    return is_repeat ? NULL : oldest;
}

bool slots_reserve(PeerSlots *slots, ENetHost *host, Nanoseconds now) {
    PeerSlot *slot = choose_slot(slots, host->receivedAddress);
    if (!slot) return false;
    if (slot->peer) enet_peer_reset(slot->peer);
    // ENet takes its first free peer. There is one, since every peer in use has a slot.
    ENetPeer *peer = host->peers;
    while (peer->state != ENET_PEER_STATE_DISCONNECTED) peer++;
    slot_assign(slot, peer);
    slot->waiting_since = now;
    return true;
}

// ENet's own time-outs would let one request hold a slot for half a minute, and a peer can stretch
// them with false acknowledgements.
void slots_expire(PeerSlots *slots, Nanoseconds now) {
    for (PeerSlot *slot = slots->items; slot < slots->items + slots->count; slot++) {
        ENetPeerState state = slot_state(slot);
        bool is_waiting = state == ENET_PEER_STATE_ACKNOWLEDGING_CONNECT
                          || state == ENET_PEER_STATE_DISCONNECTING;
        if (is_waiting && now - slot->waiting_since >= HANDSHAKE_TIMEOUT)
            enet_peer_reset(slot->peer);
    }
}

bool slots_release_host(PeerSlots *slots, const ENetHost *host) {
    for (size_t i = 0; i < host->peerCount; i++)
        if (host->peers[i].state != ENET_PEER_STATE_DISCONNECTED) return false;
    for (PeerSlot *slot = slots->items; slot < slots->items + slots->count; slot++)
        if (slot->peer && slot->peer->host == host) slot->peer = NULL;
    return true;
}
