#include "server/session/ledger.h"

#include <assert.h>

/// Any more are what a stall left behind, and would be held for as long as the client stays.
enum { MAX_SPARES = 4 };

static size_t place_of(int64_t sequence) {
    return (uint64_t)sequence % LEDGER_CAPACITY;
}

void ledger_start(Ledger *ledger, int64_t first_sequence, uint64_t tick, Nanoseconds now) {
    *ledger = (Ledger){.oldest = first_sequence,
                       .next = first_sequence,
                       .newest_acked = first_sequence - 1,
                       .newest_acked_tick = tick,
                       .acked_at = now,
                       .settled_tick = tick};
}

void ledger_free(Ledger *ledger) {
    while (ledger->oldest < ledger->next) ledger_take(ledger);
    for (size_t i = 0; i < ledger->spares.count; i++) array_free(&ledger->spares.items[i]);
    array_free(&ledger->spares);
}

SentUpdate *ledger_add(Ledger *ledger, uint64_t tick, Nanoseconds now) {
    assert(ledger_room(ledger) > 0);
    SentUpdate *update = &ledger->ring[place_of(ledger->next++)];
    *update = (SentUpdate){.tick = tick, .sent_at = now};
    for (; ledger->spares.count > MAX_SPARES; ledger->spares.count--)
        array_free(&ledger->spares.items[ledger->spares.count - 1]);
    if (ledger->spares.count > 0) update->motions = array_pop(&ledger->spares);
    array_clear(&update->motions);
    return update;
}

Nanoseconds ledger_acknowledge(Ledger *ledger, const Acks *acks, Nanoseconds now) {
    if (acks->newest >= ledger->next || acks->newest < ledger->oldest) return 0;
    const SentUpdate *newest = &ledger->ring[place_of(acks->newest)];
    for (int64_t sequence = ledger->oldest; sequence <= acks->newest; sequence++) {
        SentUpdate *update = &ledger->ring[place_of(sequence)];
        if (update->fate != FATE_UNKNOWN || acks->newest - sequence > ACK_WINDOW) continue;
        if (acks_has(acks, sequence))
            update->fate = FATE_ARRIVED;
        else if (update->tick < newest->tick)
            update->fate = FATE_MISSED;
    }
    if (acks->newest <= ledger->newest_acked) return 0;
    ledger->newest_acked = acks->newest;
    ledger->newest_acked_tick = newest->tick;
    ledger->acked_at = now;
    return now - newest->sent_at;
}

size_t ledger_count_settled(const Ledger *ledger, size_t room) {
    size_t settled = 0;
    for (int64_t sequence = ledger->oldest; sequence < ledger->next; sequence++) {
        const SentUpdate *update = &ledger->ring[place_of(sequence)];
        bool may_be_acked =
            update->fate == FATE_UNKNOWN && update->tick >= ledger->newest_acked_tick;
        if (may_be_acked && ledger_room(ledger) + settled >= room) break;
        if (sequence + 1 == ledger->next
            || ledger->ring[place_of(sequence + 1)].tick != update->tick)
            settled = (size_t)(sequence + 1 - ledger->oldest);
    }
    return settled;
}

const SentUpdate *ledger_take(Ledger *ledger) {
    assert(ledger->oldest < ledger->next);
    const SentUpdate *update = &ledger->ring[place_of(ledger->oldest++)];
    ledger->settled_tick = update->tick;
    array_push(&ledger->spares, update->motions);
    return update;
}
