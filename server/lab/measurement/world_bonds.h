// The marks of all the world's bonds at one tick, from which each player is told what has changed.
#pragma once

#include "common/protocol/readings.h"
#include "server/lab/measurement/ranking.h"

/// All zeroes is empty. Each list is by the id of a scene's body.
typedef struct {
    BondedBodies bodies;
    ARRAY(SightingSphere) spheres;
    ARRAY(uint32_t) digests;  // change with a body's marks; 0 for one with no bond
    ARRAY(Pose) centres;      // scratch
} WorldBonds;

void world_bonds_gather(WorldBonds *bonds, const Game *game);

void world_bonds_free(WorldBonds *bonds);
