// Pairs of stones of which one has been driven past the other.
//
// A rigid stone that is knocked out of a wall or a ring wedges itself, and would stop any shell. A
// real one crushes its edges. So two stones that a blow presses together as they slide do not
// collide again until they are all but clear, or slow, or about to overlap by more than an edge.
#pragma once

#include "server/physics/bonds/pieces.h"

typedef struct {
    BodyId body[2];
    float age;         // s
    float resistance;  // N m s that the crushed edges may take from their spin
} CrushedPair;

typedef ARRAY(CrushedPair) CrushedPairs;

/// All zeroes is none.
typedef struct {
    CrushedPairs fresh;  // from this step's blows
    CrushedPairs lasting;
    PairSet set;  // scratch
} Crushing;

void crushing_free(Crushing *crushing);

/// Opens this step's contacts between the fresh pairs.
void crushing_open_contacts(Crushing *crushing, const Pairs *pairs, NarrowPhase *narrow_phase);

/// Slows the fresh pairs' spin, and makes them last. Call it when pairs may be dropped.
void crushing_commit(Crushing *crushing, const WorldParts *world);

/// Lets those collide again that are done, or have been removed.
void crushing_begin_step(Crushing *crushing, const WorldParts *world);
