#include "client/session/readings.h"

#include <string.h>

#include "client/session/readings_survey.h"
#include "common/base/memory.h"

enum {
    KEPT_ENTRIES = LEDGER_TICKS + REWIND_TICKS,  // so that a rewind still has a past to plot
    LATE_TICKS = 2 * TICKS_PER_SECOND,           // a stamp further behind than this has wrapped
};

struct Readings {
    Interest interest;
    bool has_stamp, has_time, has_inspection;
    uint16_t stamp;  // of the newest page
    LabTime time;
    Inspection inspection;
    ARRAY(LedgerEntry) ledger;  // oldest first
    SurveyAssembly assembly;
};

Readings *readings_create(void) {
    return memory_allocate(1, sizeof(Readings));
}

void readings_destroy(Readings *readings) {
    if (readings) readings_reset(readings);
    free(readings);
}

void readings_reset(Readings *readings) {
    array_free(&readings->ledger);
    survey_assembly_free(&readings->assembly);
    *readings = (Readings){.interest = readings->interest};
}

static bool inspects(Interest interest, uint32_t slot) {
    return interest.inspects && interest.slot == slot;
}

void readings_set_interest(Readings *readings, Interest interest) {
    if ((readings->interest.shows ^ interest.shows) & SURVEY_SHOWS)
        survey_assembly_keep(&readings->assembly, interest.shows);
    if (!(interest.shows & SHOW_LEDGER)) array_clear(&readings->ledger);
    if (!(interest.shows & SHOW_TIME)) readings->has_time = false;
    if (!inspects(interest, readings->inspection.slot)) readings->has_inspection = false;
    readings->interest = interest;
}

/// The part's entries replace all from their first tick on, which a rewind may have undone.
static void take_entries(Readings *readings, const LedgerPart *part) {
    uint64_t end = part->count > 0 ? part->entries[0].tick : part->tick + 1;
    size_t *count = &readings->ledger.count;
    while (*count > 0 && readings->ledger.items[*count - 1].tick >= end) --*count;
    for (uint32_t i = 0; i < part->count; i++) array_push(&readings->ledger, part->entries[i]);
    if (*count <= KEPT_ENTRIES) return;
    LedgerEntry *entries = readings->ledger.items;
    memmove(entries, entries + (*count - KEPT_ENTRIES), KEPT_ENTRIES * sizeof *entries);
    *count = KEPT_ENTRIES;
}

bool readings_take(Readings *readings, const Page *page) {
    PageContents contents;
    if (!page_read(page, &contents)) return false;
    uint16_t lateness = (uint16_t)(readings->stamp - contents.stamp);
    if (readings->has_stamp && lateness > 0 && lateness <= LATE_TICKS) return false;
    readings->has_stamp = true;
    readings->stamp = contents.stamp;

    uint32_t shows = readings->interest.shows;
    if (contents.has_time && shows & SHOW_TIME) {
        readings->has_time = true;
        readings->time = contents.time;
    }
    if (contents.has_inspection && inspects(readings->interest, contents.inspection.slot)) {
        readings->has_inspection = !contents.is_gone;
        readings->inspection = contents.inspection;
    }
    if (contents.has_ledger && shows & SHOW_LEDGER) take_entries(readings, &contents.ledger);
    if (contents.has_survey && shows & SURVEY_SHOWS)
        survey_assembly_take(&readings->assembly, &contents.survey, shows);
    return true;
}

const Survey *readings_survey(const Readings *readings) {
    return &readings->assembly.survey;
}

const Inspection *readings_inspection(const Readings *readings) {
    return readings->has_inspection ? &readings->inspection : NULL;
}

const LedgerEntry *readings_ledger(const Readings *readings, size_t *count) {
    const LedgerEntry *entries = readings->ledger.items;
    size_t end = readings->ledger.count, first = end;
    while (first > 0 && entries[end - 1].tick - entries[first - 1].tick < LEDGER_TICKS) first--;
    *count = end - first;
    return end > 0 ? entries + first : NULL;
}

const LabTime *readings_time(const Readings *readings) {
    return readings->has_time ? &readings->time : NULL;
}
