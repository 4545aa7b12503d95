#include "client/connection/simulated_link.h"

enum { MAX_QUEUED = 1024 };

static bool happens(SimulatedLink *link, double percent) {
    return (double)random_between(&link->random, 0, 100) < percent;
}

static void enqueue(SimulatedLink *link, const Datagram *datagram, Nanoseconds now) {
    if (link->queue.count == MAX_QUEUED) return;
    // No message can arrive before it was sent, so with little lag the jitter adds some.
    double middle = fmax(link->faults.lag / 2, link->faults.jitter);
    double delay = middle + link->faults.jitter * (double)random_between(&link->random, -1, 1);
    array_push(&link->queue,
               (Delayed){now + time_from_seconds(delay / 1000), link->queued++, *datagram});
}

void simulated_link_send(SimulatedLink *link, const Datagram *datagram, Nanoseconds now) {
    if (happens(link, link->faults.loss)) return;
    enqueue(link, datagram, now);
    if (happens(link, link->faults.duplicates)) enqueue(link, datagram, now);
}

static bool is_before(const Delayed *a, const Delayed *b) {
    return a->due != b->due ? a->due < b->due : a->number < b->number;
}

bool simulated_link_receive(SimulatedLink *link, Nanoseconds now, Datagram *datagram) {
    Delayed *first = NULL;
    for (size_t i = 0; i < link->queue.count; i++) {
        Delayed *each = &link->queue.items[i];
        if (each->due <= now && (!first || is_before(each, first))) first = each;
    }
    if (!first) return false;
    *datagram = first->datagram;
    *first = array_pop(&link->queue);
    return true;
}

void simulated_link_free(SimulatedLink *link) {
    array_free(&link->queue);
}
