// The sightings that one player can see, with those nearest to the crosshair and the camera first.
#pragma once

#include "server/lab/measurement/world_marks.h"

/// All zeroes is empty.
typedef struct {
    ARRAY(uint32_t) order;   // indices of the world's sightings
    ARRAY(uint16_t) grades;  // scratch
} Selection;

/// Takes the first `wanted` of those that the subscriber asks for. They are in order to within 3%
/// of their distance, and it takes time in proportion to the number of sightings.
void selection_make(Selection *selection, const WorldMarks *marks, const Subscriber *subscriber,
                    size_t wanted);

void selection_free(Selection *selection);
