// Cuts a box into irregular convex pieces: the Voronoi cells of points that keep their distance.
#pragma once

#include "server/scene/stones.h"

#define SHATTER_MAX_PIECES 1000

/// The box stands on y = 0, centred on the Y axis.
typedef struct {
    Vec3 size;
    uint32_t pieces, seed;
} Shatter;

/// The most pieces that a box has room for, if none is to be too thin for the physics.
uint32_t shatter_room(Vec3 size);

/// Adds exactly `pieces`, all unturned. The problem is that of a hull that could not be made.
tp_problem shatter_cut(const Shatter *shatter, ShapeLibrary *shapes, Stones *stones);
