#include "tests/soak/peer_link.h"

#include <inttypes.h>

void peer_link_open(PeerLink *link, Name name, Random *random) {
    *link = (PeerLink){.is_open = true, .name = name};
    for (Way way = 0; way < DIRECTION_COUNT; way++)
        link->ways[way].carrier.random.state = random_bits(random);
}

void peer_link_close(PeerLink *link) {
    for (Way way = 0; way < DIRECTION_COUNT; way++) simulated_link_free(&link->ways[way].carrier);
    *link = (PeerLink){0};
}

void peer_link_set_faults(PeerLink *link, LinkFaults up, LinkFaults down) {
    link->ways[UP].carrier.faults = up;
    link->ways[DOWN].carrier.faults = down;
}

void peer_link_begin_tick(PeerLink *link, uint64_t tick) {
    for (Direction *way = link->ways; way < link->ways + DIRECTION_COUNT; way++) {
        way->second -= way->bytes[tick % TICKS_PER_SECOND];
        way->bytes[tick % TICKS_PER_SECOND] = 0;
    }
}

void peer_link_send(PeerLink *link, Way way, const Datagram *datagram, Nanoseconds now,
                    Findings *findings) {
    Direction *direction = &link->ways[way];
    uint32_t bytes = datagram->size + TRANSPORT_HEADER_BYTES;
    uint32_t cap = way == UP ? UPLINK_KBIT_S : DEFAULT_BANDWIDTH_KBIT_S;
    direction->bytes[findings->tick % TICKS_PER_SECOND] += bytes;
    direction->second += bytes;
    if (8 * direction->second > 1000 * cap)
        findings_add(findings, CHECK_CAP, "%s %s %.1f kbit in one second, and the cap is %u",
                     link->name.text, way == UP ? "sent" : "was sent", 8e-3 * direction->second,
                     cap);
    simulated_link_send(&direction->carrier, datagram, now);
}

void peer_link_note_shot(PeerLink *link, uint64_t number, Findings *findings) {
    if (number >= link->shots_sent)
        findings_add(findings, CHECK_SHOTS, "the server fired a shot that %s never sent",
                     link->name.text);
    else if (number < link->next_shot)
        findings_add(findings, CHECK_SHOTS, "shot %" PRIu64 " of %s was fired twice or out of turn",
                     number, link->name.text);
    link->next_shot = number + 1;
    link->shots_fired++;
}

void peer_link_check_shots(const PeerLink *link, ClientStats client, bool is_settled,
                           Findings *findings) {
    bool is_balanced = client.shots_accepted == link->shots_fired
                       && client.shots_sent == client.shots_accepted + client.shots_refused;
    if (client.shots_accepted > link->shots_fired || (is_settled && !is_balanced))
        findings_add(findings, CHECK_SHOTS,
                     "%s sent %" PRIu64 " shots and was told of %" PRIu64 " fired and %" PRIu64
                     " refused, but the game has had %" PRIu64,
                     link->name.text, client.shots_sent, client.shots_accepted,
                     client.shots_refused, link->shots_fired);
}

size_t peer_link_heap(const PeerLink *link) {
    return (link->ways[UP].carrier.queue.capacity + link->ways[DOWN].carrier.queue.capacity)
           * sizeof(Delayed);
}
