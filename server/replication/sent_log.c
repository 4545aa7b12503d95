#include "server/replication/sent_log.h"

#include <assert.h>

/// Any more are what a stall left behind, and would be held for as long as the client stays.
enum { MAX_SPARES = 4 };

static size_t place_of(int64_t sequence) {
    return (uint64_t)sequence % SENT_LOG_CAPACITY;
}

void sent_log_start(SentLog *sent, int64_t first_sequence, uint64_t tick, Nanoseconds now) {
    *sent = (SentLog){.oldest = first_sequence,
                      .next = first_sequence,
                      .newest_acked = first_sequence - 1,
                      .newest_acked_tick = tick,
                      .acked_at = now,
                      .resolved_tick = tick};
}

void sent_log_free(SentLog *sent) {
    while (sent->oldest < sent->next) sent_log_take(sent);
    for (size_t i = 0; i < sent->spares.count; i++) array_free(&sent->spares.items[i]);
    array_free(&sent->spares);
    for (size_t i = 0; i < SENT_LOG_CAPACITY; i++) array_free(&sent->ring[i].joints);
}

SentUpdate *sent_log_add(SentLog *sent, uint64_t tick, Nanoseconds now) {
    assert(sent_log_room(sent) > 0);
    SentUpdate *update = &sent->ring[place_of(sent->next++)];
    array_free(&update->joints);
    *update = (SentUpdate){.tick = tick, .sent_at = now};
    for (; sent->spares.count > MAX_SPARES; sent->spares.count--)
        array_free(&sent->spares.items[sent->spares.count - 1]);
    if (sent->spares.count > 0) update->motions = array_pop(&sent->spares);
    array_clear(&update->motions);
    return update;
}

Nanoseconds sent_log_acknowledge(SentLog *sent, const Acks *acks, Nanoseconds now) {
    if (acks->newest >= sent->next || acks->newest < sent->oldest) return 0;
    const SentUpdate *newest = &sent->ring[place_of(acks->newest)];
    for (int64_t sequence = sent->oldest; sequence <= acks->newest; sequence++) {
        SentUpdate *update = &sent->ring[place_of(sequence)];
        if (update->delivery != DELIVERY_UNKNOWN || acks->newest - sequence > ACK_WINDOW) continue;
        if (acks_has(acks, sequence))
            update->delivery = DELIVERY_ARRIVED;
        else if (update->tick < newest->tick)
            update->delivery = DELIVERY_MISSED;
    }
    if (acks->newest <= sent->newest_acked) return 0;
    sent->newest_acked = acks->newest;
    sent->newest_acked_tick = newest->tick;
    sent->acked_at = now;
    return now - newest->sent_at;
}

size_t sent_log_count_resolved(const SentLog *sent, size_t room) {
    size_t resolved = 0;
    for (int64_t sequence = sent->oldest; sequence < sent->next; sequence++) {
        const SentUpdate *update = &sent->ring[place_of(sequence)];
        bool may_be_acked =
            update->delivery == DELIVERY_UNKNOWN && update->tick >= sent->newest_acked_tick;
        if (may_be_acked && sent_log_room(sent) + resolved >= room) break;
        if (sequence + 1 == sent->next || sent->ring[place_of(sequence + 1)].tick != update->tick)
            resolved = (size_t)(sequence + 1 - sent->oldest);
    }
    return resolved;
}

const SentUpdate *sent_log_take(SentLog *sent) {
    assert(sent->oldest < sent->next);
    const SentUpdate *update = &sent->ring[place_of(sent->oldest++)];
    sent->resolved_tick = update->tick;
    array_push(&sent->spares, update->motions);
    return update;
}
