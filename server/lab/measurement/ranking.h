// Puts marks in the order in which a player would miss them: those nearest to the crosshair and the
// camera first, and urgent ones sooner.
#pragma once

#include "server/lab/measurement/subscriber.h"

/// A grade of this many is for what is left out.
enum { GRADE_COUNT = 16 << 5 };

/// Where a sighting is, kept apart because each player's selection reads nothing else.
typedef struct {
    Vec3 centre;
    float radius;
    uint32_t shows;
    float urgency;  // from 0 to 1, for what is about to break, is far out or bears the most
} SightingSphere;

typedef struct {
    Vec3 position, right, up, ahead;
    SinCos side, top;
} Frustum;

/// All zeroes is ready to use.
typedef struct {
    ARRAY(uint16_t) grades;  // the caller fills these in
    ARRAY(uint32_t) order;   // their indices
} Ranking;

Frustum frustum_of(const Subscriber *subscriber);

/// The lowest is the most wanted, and each is 3% farther. What is out of view is left out.
uint16_t ranking_grade(const Frustum *view, const SightingSphere *sphere);

/// Orders the first `wanted`, in time that goes with the number of grades.
void ranking_sort(Ranking *ranking, size_t wanted);

void ranking_free(Ranking *ranking);
