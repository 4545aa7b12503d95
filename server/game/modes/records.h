// The fewest shots in which each scene has been brought down in Par.
#pragma once

#include "common/protocol/words.h"
#include "server/game/game.h"

enum { MAX_RECORDS = 256 };  // then the one that was set longest ago is forgotten

typedef struct {
    Name scene;
    uint64_t layout;  // tells scenes of one name apart
    uint32_t shots;
} Record;

/// All zeroes is none.
typedef struct {
    Record items[MAX_RECORDS];  // oldest first
    size_t count;
    uint64_t changes;
} Records;

/// A hash of the goal, and of where the bodies stand to the millimetre. Records are stored, so it
/// does not depend on the simulation's bits.
uint64_t records_layout(const Game *game, uint32_t goal);

/// 0 for none.
uint32_t records_find(const Records *records, const Name *scene, uint64_t layout);

void records_set(Records *records, const Record *record);
