// What the overlays could draw of the whole world at one tick. A sighting holds the marks of one
// contact, joint or body. Each player's survey is chosen from these.
#pragma once

#include "common/protocol/readings_page.h"
#include "server/lab/measurement/ranking.h"

/// Further ones are only counted.
enum { MAX_GATHERED = 1 << 18 };

/// All zeroes is empty.
typedef struct {
    uint32_t shows;  // what was gathered
    ARRAY(Sighting) sightings;
    ARRAY(SightingSphere) spheres;           // one for each
    uint32_t mark_counts[SURVEY_SHOWS + 1];  // by a single bit of Show
    ARRAY(uint32_t) islands;                 // scratch
} WorldMarks;

void world_marks_gather(WorldMarks *marks, const Game *game, uint32_t shows, SlotMap slots);

/// How many marks the world has of those that `shows` names.
uint32_t world_marks_count(const WorldMarks *marks, uint32_t shows);

void world_marks_free(WorldMarks *marks);
