#include "client/session/readings.h"

#include <string.h>

#include "client/session/survey.h"
#include "common/base/memory.h"

// ---- The survey ----

/// Kept apart from the sightings, because it is searched.
typedef struct {
    uint32_t slot, other;  // what it is of; a body's other is itself, and a joint's is its id
    uint32_t age;          // in editions
    uint32_t part;         // the number of the part that last told of it
} SightingLabel;

/// The survey, put together from its parts. A mark stays until a newer edition has arrived whole,
/// or three have begun, so that a lost page makes nothing blink. All zeroes is empty.
typedef struct {
    Survey survey;
    ARRAY(Sighting) sightings;
    ARRAY(SightingLabel) labels;  // one for each
    uint16_t edition;
    uint32_t part_count, mark_total;
} SurveyAssembly;

/// How many editions old a sighting may be, while the newest is not whole.
enum { MAX_AGE = 2 };

static void store(SurveyAssembly *assembly, const Sighting *sighting) {
    uint32_t other = sighting->shows == SHOW_CONTACTS ? sighting->contact.other : sighting->slot;
    if (sighting->shows == SHOW_JOINTS) other = MAX_SLOTS + sighting->joint.id;  // past any slot
    const SightingLabel *labels = assembly->labels.items;
    size_t count = assembly->labels.count, at = 0, stalest = 0;
    for (; at < count && (labels[at].slot != sighting->slot || labels[at].other != other); at++)
        if (labels[at].part < labels[stalest].part) stalest = at;
    if (at == MAX_KEPT_SIGHTINGS) at = stalest;
    if (at == count) {
        array_resize(&assembly->labels, count + 1);
        array_resize(&assembly->sightings, count + 1);
    }
    assembly->labels.items[at] = (SightingLabel){sighting->slot, other, 0, assembly->part_count};
    assembly->sightings.items[at] = *sighting;
}

/// Drops what is too old or not shown, and makes the survey from the rest.
static void rebuild(SurveyAssembly *assembly, uint32_t shows, uint32_t max_age) {
    Survey *survey = &assembly->survey;
    survey_clear(survey);
    size_t kept = 0;
    for (size_t i = 0; i < assembly->labels.count; i++) {
        Sighting sighting = assembly->sightings.items[i];
        sighting.shows &= shows;
        if (sighting.shows == 0 || assembly->labels.items[i].age > max_age) continue;
        survey_add(survey, &sighting);
        assembly->sightings.items[kept] = sighting;
        assembly->labels.items[kept++] = assembly->labels.items[i];
    }
    assembly->labels.count = assembly->sightings.count = kept;
    uint32_t total = assembly->mark_total;
    survey->left_out = total > survey->mark_count ? total - survey->mark_count : 0;
}

/// Only the marks that `shows` names go into the survey.
static void survey_assembly_take(SurveyAssembly *assembly, const SurveyPart *part, uint32_t shows) {
    for (size_t i = 0; part->edition != assembly->edition && i < assembly->labels.count; i++)
        assembly->labels.items[i].age++;
    assembly->edition = part->edition;
    assembly->part_count++;
    assembly->mark_total = part->mark_total;
    assembly->survey.tick = part->tick;
    for (uint32_t i = 0; i < part->count; i++) store(assembly, &part->sightings[i]);

    size_t fresh = 0;
    for (size_t i = 0; i < assembly->labels.count; i++) fresh += assembly->labels.items[i].age == 0;
    rebuild(assembly, shows, fresh >= part->core ? 0 : MAX_AGE);
}

static void survey_assembly_free(SurveyAssembly *assembly) {
    survey_free(&assembly->survey);
    array_free(&assembly->sightings);
    array_free(&assembly->labels);
}

// ---- All the readings ----

enum {
    KEPT_ENTRIES = LEDGER_TICKS + REWIND_TICKS,  // so that a rewind still has a past to plot
    LATE_TICKS = 2 * TICKS_PER_SECOND,           // a stamp further behind than this has wrapped
};

struct Readings {
    Interest interest;
    bool has_stamp, has_time, has_inspection;
    uint16_t stamp;  // of the newest page
    LabTime time;
    Shortfalls shortfalls;
    Inspection inspection;
    ARRAY(LedgerEntry) ledger;  // oldest first
    SurveyAssembly assembly;
    BondedBodies bonded;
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
    array_free(&readings->bonded);
    survey_assembly_free(&readings->assembly);
    *readings = (Readings){.interest = readings->interest};
}

static bool inspects(Interest interest, uint32_t slot) {
    return interest.inspects && interest.slot == slot;
}

void readings_set_interest(Readings *readings, Interest interest) {
    if ((readings->interest.shows ^ interest.shows) & SURVEY_SHOWS) {
        readings->assembly.mark_total = 0;  // until the server has counted what is shown now
        rebuild(&readings->assembly, interest.shows, MAX_AGE);
    }
    if (!(interest.shows & SHOW_LEDGER)) array_clear(&readings->ledger);
    if (!(interest.shows & SHOW_BONDS)) array_clear(&readings->bonded);
    if (!(interest.shows & SHOW_TIME)) {
        readings->has_time = false;
        readings->shortfalls = (Shortfalls){0};
    }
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

static void take_bonds(BondedBodies *bonded, const BondPart *part) {
    for (const BondedBody *body = part->bodies; body < part->bodies + part->count; body++) {
        size_t id = body->slot - FIRST_BODY_SLOT;
        if (id >= bonded->count) array_resize(bonded, id + 1);
        bonded->items[id] = *body;
    }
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
    if (contents.has_shortfalls && shows & SHOW_TIME) readings->shortfalls = contents.shortfalls;
    if (contents.has_inspection && inspects(readings->interest, contents.inspection.slot)) {
        readings->has_inspection = !contents.is_gone;
        readings->inspection = contents.inspection;
    }
    if (contents.has_ledger && shows & SHOW_LEDGER) take_entries(readings, &contents.ledger);
    if (shows & SHOW_BONDS) take_bonds(&readings->bonded, &contents.bonds);
    if (contents.has_survey && shows & SURVEY_SHOWS)
        survey_assembly_take(&readings->assembly, &contents.survey, shows);
    return true;
}

const Survey *readings_survey(const Readings *readings) {
    return &readings->assembly.survey;
}

const BondedBodies *readings_bonds(const Readings *readings) {
    return &readings->bonded;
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

const Shortfalls *readings_shortfalls(const Readings *readings) {
    return &readings->shortfalls;
}
