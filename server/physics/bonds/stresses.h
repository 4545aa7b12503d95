// Decides which pieces have their bonds' loads worked out, within the step's budget.
//
// A piece waits its turn when it has been regrouped, when its steady loads have changed by enough
// to matter, or when it has taken a blow. A few analyses run side by side, however many threads
// there are, and each may go on over several steps.
#pragma once

#include "server/physics/bonds/statics.h"

enum { ANALYSES = 4 };

typedef struct {
    alignas(64) Statics statics;
    Ids dealt;  // the pieces that it may begin in this step
    size_t begun;
    float allowance;
} Analysis;

typedef struct {
    float urgency;
    uint32_t piece;
} Turn;

/// All zeroes is at rest.
typedef struct {
    Analysis analyses[ANALYSES];
    Loads loads;  // blows that wait, and whatever the caller has added for this step
    Ids watched;  // the pieces that had loads or moved, in this step or the last
    Ids queue;
    uint64_t step;
    ARRAY(Turn) turns;  // scratch
} Stresses;

void stresses_free(Stresses *stresses);
void stresses_copy(Stresses *to, const Stresses *from);

/// Forgets the blows on pieces that are about to be split. Their bonds have failed nearer by.
void stresses_drop_spent_blows(Stresses *stresses, const Pieces *pieces, const Bodies *bodies);

/// Gives up the analyses that have begun, since the bonds are to get new indices.
void stresses_restart(Stresses *stresses, Pieces *pieces);

/// Leaves what fails in each analysis's `failures`.
void stresses_run(Stresses *stresses, const Step *step, StaticsWorld world);

bool stresses_are_settled(const Stresses *stresses, const Pieces *pieces);
