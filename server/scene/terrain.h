// Rolling hills from a seed, as a mesh with the same bits on every platform.
#pragma once

#include <topple/physics.h>

#include "common/math/vec3.h"

enum { MAX_FLATS = 32 };

/// Ground that is levelled about a line, or about a point if both ends are the same.
typedef struct {
    Vec3 from, to;
    float radius;  // m from that, within which it has the line's height
    float blend;   // m further, over which it returns to what it was
} Flat;

/// It is centred on the Y axis, and its hills rise from y = 0 and fall to that at its edges.
typedef struct {
    Vec3 size;         // m; y is the most that the hills rise
    float cell;        // m: the most between vertices, along X and Z
    float wavelength;  // m from one hill to the next, roughly
    uint32_t seed, flat_count;
    Flat flats[MAX_FLATS];  // each is laid over those before it
} Terrain;

uint64_t terrain_triangle_count(const Terrain *terrain);

/// As tp_mesh_create. It has at most TP_MAX_TRIANGLES.
tp_problem terrain_create(const Terrain *terrain, tp_shape *mesh);
