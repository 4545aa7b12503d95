#include "tests/soak/wire.h"

#include <inttypes.h>

void wire_open(Wire *wire, Name name, Random *random) {
    *wire = (Wire){.is_open = true, .name = name};
    for (Way way = 0; way < DIRECTION_COUNT; way++)
        wire->ways[way].link.random.state = random_bits(random);
}

void wire_close(Wire *wire) {
    for (Way way = 0; way < DIRECTION_COUNT; way++) bad_link_free(&wire->ways[way].link);
    *wire = (Wire){0};
}

void wire_set_faults(Wire *wire, LinkFaults up, LinkFaults down) {
    wire->ways[UP].link.faults = up;
    wire->ways[DOWN].link.faults = down;
}

void wire_begin_tick(Wire *wire, uint64_t tick) {
    for (Direction *way = wire->ways; way < wire->ways + DIRECTION_COUNT; way++) {
        way->second -= way->bytes[tick % TICKS_PER_SECOND];
        way->bytes[tick % TICKS_PER_SECOND] = 0;
    }
}

void wire_send(Wire *wire, Way way, const Datagram *datagram, Nanoseconds now, Findings *findings) {
    Direction *direction = &wire->ways[way];
    uint32_t bytes = datagram->size + TRANSPORT_HEADER_BYTES;
    uint32_t cap = way == UP ? UPLINK_KBIT_S : DEFAULT_BANDWIDTH_KBIT_S;
    direction->bytes[findings->tick % TICKS_PER_SECOND] += bytes;
    direction->second += bytes;
    if (8 * direction->second > 1000 * cap)
        findings_add(findings, CHECK_CAP, "%s %s %.1f kbit in one second, and the cap is %u",
                     wire->name.text, way == UP ? "sent" : "was sent", 8e-3 * direction->second,
                     cap);
    bad_link_send(&direction->link, datagram, now);
}

void wire_note_shot(Wire *wire, uint64_t number, Findings *findings) {
    if (number >= wire->shots_sent)
        findings_add(findings, CHECK_SHOTS, "the server fired a shot that %s never sent",
                     wire->name.text);
    else if (number < wire->next_shot)
        findings_add(findings, CHECK_SHOTS, "shot %" PRIu64 " of %s was fired twice or out of turn",
                     number, wire->name.text);
    wire->next_shot = number + 1;
    wire->shots_fired++;
}

void wire_check_shots(const Wire *wire, ClientStats client, bool is_settled, Findings *findings) {
    bool is_balanced = client.shots_accepted == wire->shots_fired
                       && client.shots_sent == client.shots_accepted + client.shots_refused;
    if (client.shots_accepted > wire->shots_fired || (is_settled && !is_balanced))
        findings_add(findings, CHECK_SHOTS,
                     "%s sent %" PRIu64 " shots and was told of %" PRIu64 " fired and %" PRIu64
                     " refused, but the game has had %" PRIu64,
                     wire->name.text, client.shots_sent, client.shots_accepted,
                     client.shots_refused, wire->shots_fired);
}

size_t wire_heap(const Wire *wire) {
    return (wire->ways[UP].link.queue.capacity + wire->ways[DOWN].link.queue.capacity)
           * sizeof(Delayed);
}
