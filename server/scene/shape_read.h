// The keys that give a shape to a body, a part of a compound or an entry of "shapes". Errors begin
// with the rest of their place, as in fields.h.
#pragma once

#include "server/scene/fields.h"
#include "server/scene/shape_library.h"

/// Those whose lists may have any length.
extern const Choices SHAPE_LONG_KEYS;

/// Reads the shape of `object`, and the `fields` that it may have besides. The library owns the
/// shape's geometry. The caller checks the sizes, which depend on what the shape is for.
bool shape_read(const Json *object, const JsonField *fields, size_t count, ShapeLibrary *library,
                tp_shape *shape, Error *error);

/// Reads only the `fields`, of a body that its builder shapes.
bool shapeless_read(const Json *object, const JsonField *fields, size_t count, Error *error);

/// A JsonItemReader for the members of "shapes", whose context is a ShapeLibrary.
bool named_shape_read(const Json *member, void *library, Error *error);
