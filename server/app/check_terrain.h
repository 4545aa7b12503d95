// Finds the bodies of a scene that begin under its terrain, and the valleys that its ground covers.
#pragma once

#include "server/app/check_layout.h"

typedef struct {
    uint32_t terrain;
    float depth;  // m below the ground
} Valley;

typedef struct {
    size_t buried_count, valley_count;
    Overlap buried[LAYOUT_MAX_LISTED];  // the first ones, by id; `other` is the terrain
    Valley valleys[LAYOUT_MAX_LISTED];
} TerrainFaults;

/// Terrain is what that builder makes, and any mesh that is a wide sheet with no walls and no
/// overhangs. So a room or a bridge is none.
TerrainFaults terrain_check(const Scene *scene);
