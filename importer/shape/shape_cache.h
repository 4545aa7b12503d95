// Chooses and makes the shape of a surface, once for all surfaces that are alike.
#pragma once

#include "importer/model/properties.h"
#include "importer/shape/solid.h"
#include "importer/warnings.h"

typedef struct {
    const char *name;  // for messages
    Mobility mobility;
    Vec3 up;  // in the surface's axes
} ShapeRequest;

/// Start from `max_parts` and `warnings`, with the rest zero.
typedef struct {
    size_t max_parts;
    Warnings *warnings;
    void *tree;
} ShapeCache;

/// Takes over `surface`. The cache owns the result, whose shape is a mesh if the body is to be
/// static. Returns NULL after an error.
const Solid *shape_cache_get(ShapeCache *cache, Triangles surface, ShapeRequest request,
                             Error *error);

void shape_cache_free(ShapeCache *cache);
