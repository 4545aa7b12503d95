// Sorts sightings into the marks that the overlays draw.
#pragma once

#include "common/protocol/readings_page.h"

/// Empties it, and keeps its memory.
void survey_clear(Survey *survey);

void survey_add(Survey *survey, const Sighting *sighting);

void survey_free(Survey *survey);
