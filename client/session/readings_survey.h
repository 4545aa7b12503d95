// The survey, put together from its parts. A mark stays until a newer edition has arrived whole,
// or three have begun, so that a lost page makes nothing blink.
#pragma once

#include "common/protocol/readings_page.h"

/// Beyond this, the sighting that was least lately told of makes way.
enum { MAX_KEPT_SIGHTINGS = 6000 };

/// Kept apart from the sightings, because it is searched.
typedef struct {
    uint32_t slot, other;  // what it is of; a body's other is itself
    uint32_t age;          // in editions
    uint32_t part;         // the number of the part that last told of it
} SightingLabel;

/// All zeroes is empty.
typedef struct {
    Survey survey;
    ARRAY(Sighting) sightings;
    ARRAY(SightingLabel) labels;  // one for each
    uint16_t edition;
    uint32_t part_count, mark_total;
} SurveyAssembly;

/// Only the marks that `shows` names go into the survey.
void survey_assembly_take(SurveyAssembly *assembly, const SurveyPart *part, uint32_t shows);

/// Forgets the marks that `shows` does not name.
void survey_assembly_keep(SurveyAssembly *assembly, uint32_t shows);

/// Leaves it empty.
void survey_assembly_free(SurveyAssembly *assembly);
