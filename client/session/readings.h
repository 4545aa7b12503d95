// The server's readings, put together from the pages that have arrived. Its memory is bounded,
// whatever they hold, and every value that it gives is finite.
#pragma once

#include "common/protocol/readings.h"

/// Of the survey. Beyond this, the sighting that was least lately told of makes way.
enum { MAX_KEPT_SIGHTINGS = 6000 };

typedef struct Readings Readings;

/// The caller owns them.
Readings *readings_create(void);

/// Accepts NULL.
void readings_destroy(Readings *readings);

/// Forgets all but the interest, for a new world.
void readings_reset(Readings *readings);

/// Only what is of interest is kept, so that nothing stale shows when it is asked for again.
void readings_set_interest(Readings *readings, Interest interest);

/// Returns false, and changes nothing, for a page that is malformed or has been overtaken.
bool readings_take(Readings *readings, const Page *page);

// What these give is valid until the next of the calls above.

/// Empty until a page has come. A mark's slot may be one that the client does not draw.
const Survey *readings_survey(const Readings *readings);

/// What was last told of each body, which the client may no longer draw.
const BondedBodies *readings_bonds(const Readings *readings);

/// NULL until the body of interest has been reported, and once it is gone.
const Inspection *readings_inspection(const Readings *readings);

/// The entries of the last LEDGER_TICKS ticks, oldest first. Ticks may be missing.
const LedgerEntry *readings_ledger(const Readings *readings, size_t *count);

/// NULL until it has been reported, which takes SHOW_TIME.
const LabTime *readings_time(const Readings *readings);

/// All zeroes until they have been reported, which takes SHOW_TIME too.
const Shortfalls *readings_shortfalls(const Readings *readings);
