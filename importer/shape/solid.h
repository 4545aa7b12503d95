// The shape of an object that moves: a primitive, a hull, or a compound of hulls.
#pragma once

#include "importer/shape/surface.h"

typedef struct {
    tp_shape shape;  // the caller releases it
    Pose pose;       // of a primitive, in the surface's axes
    float volume;    // m^3: of the object itself, and not of the hulls
    float depth;     // m: of the deepest hollow that the shape fills; 0 if it fits
    float growth;    // m on each side, if it was thickened
} Solid;

/// An open surface is taken for a solid that lacks some faces, unless it opens towards `up`, as a
/// cup does. With `max_parts` of 1 it is one hull; otherwise each further loose piece adds one.
/// Fails if the physics can make nothing of it.
bool solid_create(Solid *solid, const Triangles *surface, Vec3 up, size_t max_parts);
