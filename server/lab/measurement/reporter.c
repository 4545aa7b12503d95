#include "server/lab/measurement/reporter.h"

#include "common/base/memory.h"
#include "server/lab/measurement/bond_surveyor.h"
#include "server/lab/measurement/surveyor.h"

enum {
    TIME_TICKS = 4,         // at least, between pages that are sent for the time's sake
    LEDGER_PAGE_TICKS = 6,  // and for the ledger's, which then repeats as many entries
};

// About what things take in a page, to share it by.
enum { HEADER_BYTES = 44, INSPECTION_BYTES = 136, CONTACT_BYTES = 35, ENTRY_BYTES = 30 };
enum { JOINT_BYTES = 22, BOND_BYTES = 9 };

/// Times are the instruments', and say when something was last sent.
struct Reporter {
    int64_t time_at, shortfalls_at;
    LabTime time;

    int64_t inspection_at;
    uint32_t slot;
    bool was_crowded;  // by an inspection, on the last page, so that others had no room

    int64_t ledger_at;
    uint64_t ledger_tick;
    uint64_t serial;  // of the last entry
    bool is_behind;   // the last page had no room for all that were new

    Surveyor surveyor;
    BondSurveyor bond_surveyor;
};

Reporter *reporter_create(void) {
    Reporter *reporter = memory_allocate(1, sizeof *reporter);
    reporter->time_at = reporter->shortfalls_at = reporter->inspection_at = reporter->ledger_at =
        -REPEAT_TICKS;
    return reporter;
}

void reporter_destroy(Reporter *reporter) {
    if (!reporter) return;
    surveyor_free(&reporter->surveyor);
    bond_surveyor_free(&reporter->bond_surveyor);
    free(reporter);
}

static bool time_is_due(const Reporter *reporter, const Instruments *instruments) {
    const LabTime *time = &instruments->time, *told = &reporter->time;
    bool has_changed =
        time->tick != told->tick || time->first != told->first || time->last != told->last;
    return instruments->now - reporter->time_at >= (has_changed ? TIME_TICKS : REPEAT_TICKS);
}

static bool offer_inspection(const Reporter *reporter, const Instruments *instruments,
                             Interest interest, PageContents *contents) {
    const Inspected *body =
        interest_inspects(interest) ? inspector_find(&instruments->inspector, interest.slot) : NULL;
    int64_t waited = instruments->now - reporter->inspection_at;
    bool has_changed =
        instruments->inspected_at > reporter->inspection_at || interest.slot != reporter->slot;
    if (!body || waited < (has_changed ? 1 : REPEAT_TICKS)) return false;
    contents->is_gone = body->is_gone;
    contents->inspection = body->inspection;
    return true;
}

/// The index of the first entry that has not been sent.
static size_t first_unsent(const Reporter *reporter, const LedgerHistory *ledger) {
    size_t first = ledger->entries.count;
    while (first > 0 && ledger->entries.items[first - 1].serial > reporter->serial) first--;
    return first;
}

static bool ledger_is_due(const Reporter *reporter, const Instruments *instruments) {
    const LedgerHistory *ledger = &instruments->ledger;
    bool has_changed =
        ledger->last_serial > reporter->serial || ledger->tick != reporter->ledger_tick;
    int64_t interval = has_changed ? LEDGER_PAGE_TICKS : REPEAT_TICKS;
    return ledger->is_open
           && instruments->now - reporter->ledger_at >= (reporter->is_behind ? 1 : interval);
}

/// Returns the index of the first entry in `part`.
static size_t offer_entries(const Reporter *reporter, const LedgerHistory *ledger, size_t room,
                            LedgerPart *part) {
    size_t first = first_unsent(reporter, ledger), end = ledger->entries.count;
    if (room > MAX_PAGE_ENTRIES) room = MAX_PAGE_ENTRIES;
    for (int again = 0; again < LEDGER_PAGE_TICKS && first > 0 && end - first < room; again++)
        first--;
    part->tick = ledger->tick;
    for (part->count = 0; part->count < room && first + part->count < end; part->count++)
        part->entries[part->count] = ledger->entries.items[first + part->count].entry;
    return first;
}

/// The ledger leaves half of its room to the overlays.
static size_t room_for_entries(const PageContents *contents, uint32_t size) {
    uint32_t used = HEADER_BYTES;
    if (contents->has_inspection)
        used += INSPECTION_BYTES + CONTACT_BYTES * contents->inspection.listed_count
                + JOINT_BYTES * contents->inspection.listed_joint_count
                + BOND_BYTES * contents->inspection.listed_bond_count;
    bool is_shared = contents->has_survey || contents->bonds.count > 0;
    return size > used ? (size - used) / ENTRY_BYTES / (is_shared ? 2 : 1) : 0;
}

static void note_entries_sent(Reporter *reporter, const Instruments *instruments, size_t first,
                              uint32_t count) {
    const LedgerHistory *ledger = &instruments->ledger;
    reporter->ledger_at = instruments->now;
    reporter->ledger_tick = ledger->tick;
    reporter->is_behind = first + count < ledger->entries.count;
    if (!reporter->is_behind)
        reporter->serial = ledger->last_serial;
    else if (count > 0)
        reporter->serial = ledger->entries.items[first + count - 1].serial;
}

bool reporter_fill(Reporter *reporter, Instruments *instruments, const Subscriber *subscriber,
                   uint32_t size, Page *page) {
    if (size < MIN_PAGE_BYTES) return false;
    if (size > sizeof page->bytes) size = sizeof page->bytes;
    Interest interest = subscriber->interest;
    if (!(interest.shows & SHOW_LEDGER)) reporter->serial = 0;

    PageContents contents;  // too large to clear each time
    contents.stamp = (uint16_t)instruments->now;
    contents.time = instruments->time;
    contents.has_time = interest.shows & SHOW_TIME;
    contents.has_ledger = interest.shows & SHOW_LEDGER && ledger_is_due(reporter, instruments);
    contents.has_survey =
        surveyor_offer(&reporter->surveyor, instruments, subscriber, &contents.survey);
    bond_surveyor_offer(&reporter->bond_surveyor, instruments, subscriber,
                        contents.has_survey ? size / 2 : size, &contents.bonds);
    contents.shortfalls = instruments->shortfalls;
    // The time goes on every page, and these only as often as it would go alone.
    contents.has_shortfalls = contents.has_time
                              && (time_is_due(reporter, instruments)
                                  || instruments->now - reporter->shortfalls_at >= REPEAT_TICKS);
    bool others_wait = contents.has_ledger || contents.has_survey || contents.has_shortfalls
                       || contents.bonds.count > 0;
    contents.has_inspection = !(others_wait && reporter->was_crowded)
                              && offer_inspection(reporter, instruments, interest, &contents);
    if (!others_wait && !contents.has_inspection) return false;

    size_t first = 0;
    if (contents.has_ledger)
        first = offer_entries(reporter, &instruments->ledger, room_for_entries(&contents, size),
                              &contents.ledger);
    uint32_t survey_bits = page_write(&contents, size, page);
    if (contents.has_time) {
        reporter->time_at = instruments->now;
        reporter->time = contents.time;
    }
    if (contents.has_shortfalls) reporter->shortfalls_at = instruments->now;
    if (contents.has_inspection) {
        reporter->inspection_at = instruments->now;
        reporter->slot = contents.inspection.slot;
    }
    if (contents.has_ledger) note_entries_sent(reporter, instruments, first, contents.ledger.count);
    if (contents.has_survey)
        surveyor_note_sent(&reporter->surveyor, instruments->now, contents.survey.count,
                           survey_bits);
    bond_surveyor_note_sent(&reporter->bond_surveyor, instruments, &contents.bonds);
    reporter->was_crowded =
        others_wait && contents.has_inspection && page->size + 2 * ENTRY_BYTES > size;
    return true;
}
