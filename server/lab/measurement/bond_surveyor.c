#include "server/lab/measurement/bond_surveyor.h"

enum {
    SENDING_KBIT_S = 160,
    REPEATING_KBIT_S = 32,
    RANKING_TICKS = 6,
    FIRST_MEAN_BITS = 100,
    // A body that has waited this long counts as half as far, and so on, so that none starves.
    PATIENCE_TICKS = 8,
    MOST_DOUBLINGS = 8,
    GRADES_PER_DOUBLING = 32,
};

static void rank_changed(BondSurveyor *surveyor, const Instruments *instruments,
                         const Subscriber *subscriber) {
    const WorldBonds *bonds = &instruments->bonds;
    Frustum view = frustum_of(subscriber);
    array_resize(&surveyor->changed.grades, surveyor->told.count);
    for (size_t id = 0; id < surveyor->told.count; id++) {
        const ToldBody *told = &surveyor->told.items[id];
        uint16_t *grade = &surveyor->changed.grades.items[id];
        *grade = GRADE_COUNT;
        if (told->digest == bonds->digests.items[id]) continue;
        int64_t doublings = (instruments->now - told->at) / PATIENCE_TICKS;
        if (doublings > MOST_DOUBLINGS || !told->has_had_bonds) doublings = MOST_DOUBLINGS;
        // One that has just come loose has moved away from its sphere, and its marks mislead most.
        int64_t own =
            bonds->digests.items[id] ? ranking_grade(&view, &bonds->spheres.items[id]) : 0;
        own += (MOST_DOUBLINGS - doublings) * GRADES_PER_DOUBLING;
        *grade = (uint16_t)(own < GRADE_COUNT ? own : GRADE_COUNT - 1);
    }
    ranking_sort(&surveyor->changed, SIZE_MAX);
    surveyor->ranked_at = instruments->now;
    surveyor->next = 0;
}

static int by_id(const void *first, const void *second) {
    const uint32_t *a = first, *b = second;
    return (*a > *b) - (*a < *b);
}

static void offer_changed(BondSurveyor *surveyor, const WorldBonds *bonds, uint32_t room,
                          BondPart *part) {
    size_t left = surveyor->changed.order.count - surveyor->next;
    uint32_t *ids = surveyor->changed.order.items + surveyor->next;
    part->count = left < room ? (uint32_t)left : room;
    qsort(ids, part->count, sizeof *ids, by_id);
    for (uint32_t i = 0; i < part->count; i++) part->bodies[i] = bonds->bodies.items[ids[i]];
}

static void offer_repeats(const BondSurveyor *surveyor, const WorldBonds *bonds, uint32_t room,
                          BondPart *part) {
    size_t count = surveyor->told.count;
    for (size_t i = 0; i < count && part->count < room; i++) {
        size_t id = (surveyor->repeated + i) % count;
        if (surveyor->told.items[id].has_had_bonds)
            part->bodies[part->count++] = bonds->bodies.items[id];
    }
}

void bond_surveyor_offer(BondSurveyor *surveyor, Instruments *instruments,
                         const Subscriber *subscriber, uint32_t bytes, BondPart *part) {
    const WorldBonds *bonds = &instruments->bonds;
    int64_t now = instruments->now;
    part->count = 0;
    if (!(subscriber->interest.shows & SHOW_BONDS) || bonds->bodies.count == 0) {
        bond_surveyor_free(surveyor);
        return;
    }
    array_resize(&surveyor->told, bonds->bodies.count);
    if ((surveyor->ranked_at == 0 || now - surveyor->ranked_at >= RANKING_TICKS)
        && atomic_fetch_add(&instruments->ranked_count, bonds->bodies.count) < RANKED_PER_TICK)
        rank_changed(surveyor, instruments, subscriber);

    if (surveyor->mean_bits == 0) surveyor->mean_bits = FIRST_MEAN_BITS;
    uint32_t room =
        (uint32_t)float_min(1 + 8 * (float)bytes / surveyor->mean_bits, MAX_PAGE_BONDED);
    // Repeats keep their own pace among the changes, since those may never end.
    surveyor->is_repeating = (double)now >= surveyor->repeat_at;
    if (surveyor->is_repeating) {
        offer_repeats(surveyor, bonds, room, part);
        surveyor->is_repeating = part->count > 0;
        if (part->count == 0) surveyor->repeat_at = (double)(now + REPEAT_TICKS);
    }
    if (!surveyor->is_repeating && (double)now >= surveyor->resume_at
        && surveyor->next < surveyor->changed.order.count)
        offer_changed(surveyor, bonds, room, part);
}

void bond_surveyor_note_sent(BondSurveyor *surveyor, const Instruments *instruments,
                             const BondPart *part) {
    if (part->count == 0) return;
    uint32_t id = 0;
    for (uint32_t i = 0; i < part->count; i++) {
        id = part->bodies[i].slot - FIRST_BODY_SLOT;
        surveyor->told.items[id] =
            (ToldBody){instruments->bonds.digests.items[id], true, instruments->now};
    }
    double now = (double)instruments->now, bits = part->bits;
    surveyor->mean_bits += ((float)bits / (float)part->count - surveyor->mean_bits) / 4;
    if (surveyor->is_repeating) {
        surveyor->repeated = id + 1;
        surveyor->repeat_at =
            now + fmax(bits / (double)BITS_PER_TICK(REPEATING_KBIT_S), REPEAT_TICKS);
    } else {
        surveyor->next += part->count;
        surveyor->resume_at =
            fmax(surveyor->resume_at, now - 1) + bits / (double)BITS_PER_TICK(SENDING_KBIT_S);
    }
}

void bond_surveyor_free(BondSurveyor *surveyor) {
    array_free(&surveyor->told);
    ranking_free(&surveyor->changed);
    *surveyor = (BondSurveyor){0};
}
