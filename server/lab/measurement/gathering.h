// Every mark of the world at one tick, from which each player's survey is chosen.
#pragma once

#include "common/protocol/readings_page.h"
#include "server/lab/measurement/instruments.h"

/// Further ones are only counted.
enum { MAX_GATHERED = 1 << 18 };

/// Where a sighting is, kept apart because each player's selection reads nothing else.
typedef struct {
    Vec3 centre;
    float radius;
    uint32_t shows;
} Spot;

/// All zeroes is empty.
typedef struct {
    uint32_t shows;  // what was gathered
    ARRAY(Sighting) sightings;
    ARRAY(Spot) spots;                       // one for each
    uint32_t mark_counts[SURVEY_SHOWS + 1];  // by a single bit of Show
    ARRAY(uint32_t) islands;                 // scratch
} Gathering;

void gathering_gather(Gathering *gathering, const Game *game, uint32_t shows, SlotMap slots);

/// How many marks the world has of those that `shows` names.
uint32_t gathering_mark_count(const Gathering *gathering, uint32_t shows);

void gathering_free(Gathering *gathering);
