#include "server/replication/choose.h"

#include <string.h>

// A float's top bits are its logarithm, near enough. The grades span 2^-20 to 2^12, 16 to an
// octave.
enum { GRADE_SHIFT = 19, LOWEST_GRADE = (127 - 20) << 4, GRADE_COUNT = 32 << 4 };

static uint32_t grade_of(float priority) {
    int32_t bits;
    memcpy(&bits, &priority, sizeof bits);
    int32_t grade = (bits >> GRADE_SHIFT) - LOWEST_GRADE;
    if (grade < 0) return 0;
    return grade < GRADE_COUNT ? (uint32_t)grade : GRADE_COUNT - 1;
}

static float priority_of(uint32_t grade) {
    uint32_t bits = (grade + LOWEST_GRADE) << GRADE_SHIFT;
    float priority;
    memcpy(&priority, &bits, sizeof priority);
    return priority;
}

float candidates_keep_best(Candidates *candidates, size_t wanted) {
    if (candidates->count <= wanted) return 0;
    uint32_t counts[GRADE_COUNT] = {0};
    for (size_t i = 0; i < candidates->count; i++)
        counts[grade_of(candidates->items[i].priority)]++;

    uint32_t cut = GRADE_COUNT - 1;
    size_t room_at_cut = wanted;
    while (counts[cut] <= room_at_cut) room_at_cut -= counts[cut--];

    Candidate *items = candidates->items;
    size_t kept = 0;
    for (size_t i = 0, count = candidates->count; i < count; i++) {
        Candidate candidate = items[i];
        uint32_t grade = grade_of(candidate.priority);
        size_t is_last_in = (size_t)(grade == cut) & (size_t)(room_at_cut > 0);
        items[kept] = candidate;
        kept += (size_t)(grade > cut) + is_last_in;
        room_at_cut -= is_last_in;
    }
    candidates->count = kept;
    return priority_of(cut);
}
