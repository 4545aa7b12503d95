// The shapes of a scene that is being read: those that it names, and one geometry for all the
// hulls, compounds or meshes that are alike.
#pragma once

#include "common/json/reader.h"
#include "server/scene/shape.h"

/// All zeroes is an empty library.
typedef struct {
    Geometries geometries;
    void *by_content, *by_name;  // search trees
    ARRAY(const char *) names;
    const JsonReader *entries;   // at the start of "shapes", while that is being read
    uint64_t terrain_triangles;  // that builders have made, which a few bytes can ask for
} ShapeLibrary;

/// Takes over the reference of a shape that was just made. Gives that shape or an equal one, which
/// lasts as long as `geometries`.
tp_shape shape_library_share(ShapeLibrary *library, tp_shape made);

/// Returns false if the name is taken. Letter case and spaces at either end are ignored.
bool shape_library_add_name(ShapeLibrary *library, const char *name, tp_shape shape);

/// NULL for a name that it does not have.
const tp_shape *shape_library_find(const ShapeLibrary *library, const char *name);

/// Frees the rest, and gives the geometries to the caller.
Geometries shape_library_finish(ShapeLibrary *library);
