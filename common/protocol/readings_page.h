// What a page of readings holds, and its coding. readings_page.c gives the order of its bits.
#pragma once

#include "common/protocol/readings.h"

enum {
    SURVEY_SHOWS =
        SHOW_CONTACTS | SHOW_BOUNDS | SHOW_ISLANDS | SHOW_VELOCITIES | SHOW_SWEEPS | SHOW_JOINTS,
    CONTACT_POINTS = 4,
    ISLAND_BITS = 8,
    MAX_PAGE_SIGHTINGS = 192,
    MAX_PAGE_ENTRIES = 40,
    MAX_PAGE_BONDED = 160,
    MAX_SURVEY_SIGHTINGS = 4000,
    MAX_MARK_COUNT = 1 << 23,
    MAX_MARKED_JOINTS = 1 << 19,
};

typedef struct {
    Vec3 position;
    float impulse, gap;
} SightedPoint;

typedef struct {
    uint32_t other;  // a slot, or NO_SLOT for the ground
    Vec3 normal;     // away from that
    uint32_t point_count;
    SightedPoint points[CONTACT_POINTS];
} SightedContact;

typedef struct {
    Vec3 low, high;
    uint32_t island;
    bool is_asleep;
    Vec3 velocity, spin;
    Vec3 from, to;
    float allowed;
} SightedBody;

/// The marks of one contact, one joint or one body. A survey is made of these.
typedef struct {
    uint32_t slot;
    uint32_t shows;  // which marks it has: SHOW_CONTACTS or SHOW_JOINTS alone, or some of a body's
    union {
        SightedContact contact;
        SightedBody body;
        JointMark joint;
    };
} Sighting;

/// How many marks it has of those that `shows` names.
static inline uint32_t sighting_mark_count(const Sighting *sighting, uint32_t shows) {
    shows &= sighting->shows;
    return shows == SHOW_CONTACTS ? sighting->contact.point_count
                                  : (uint32_t)__builtin_popcount(shows);
}

typedef struct {
    uint16_t edition;  // the same on all pages that tell of one state of the world
    uint64_t tick;
    uint32_t core;        // how many sightings replace those of the editions before
    uint32_t mark_total;  // in the whole world
    uint32_t count;
    Sighting sightings[MAX_PAGE_SIGHTINGS];
} SurveyPart;

typedef struct {
    uint64_t tick;  // the world's; there are no entries after it
    uint32_t count;
    LedgerEntry entries[MAX_PAGE_ENTRIES];  // oldest first, and none older than LEDGER_TICKS
} LedgerPart;

/// Each replaces what was known of its body.
typedef struct {
    uint32_t count;
    BondedBody bodies[MAX_PAGE_BONDED];  // they take the fewest bits if their slots rise
    uint32_t bits;                       // that page_write spent on them
} BondPart;

typedef struct {
    uint16_t stamp;  // counts the host's ticks, to put pages in order
    bool has_time, has_shortfalls, has_inspection, has_ledger, has_survey;
    bool is_gone;  // the inspected body is, and `inspection` has only its slot
    LabTime time;
    Shortfalls shortfalls;
    Inspection inspection;
    LedgerPart ledger;
    BondPart bonds;
    SurveyPart survey;
} PageContents;

/// `size` is from MIN_PAGE_BYTES to the size of a page. What does not fit is dropped from the ends
/// of the lists, and on a very small page an inspection goes alone: the counts and the flags
/// say so afterwards. A value out of range is sent as the nearest that is not, and a NaN as 0.
/// Returns the bits that the survey's sightings took.
uint32_t page_write(PageContents *contents, uint32_t size, Page *page);

/// Returns false for a malformed page. All that it gives is finite.
bool page_read(const Page *page, PageContents *contents);
