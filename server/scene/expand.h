// Makes a builder's bodies and joints, or its copies of a group, and holds them to the ranges of
// the physics. Errors begin with the rest of their place, as in fields.h.
#pragma once

#include "server/scene/builder.h"
#include "server/scene/origin.h"
#include "server/scene/path.h"

/// The lists of a scene that it adds to.
typedef struct {
    ShapeLibrary *shapes;
    SceneBodies *bodies;
    SceneJoints *joints;
    BodyPaths *paths;
    BodyIds *terrains;
    Origins *origins;
} Expansion;

/// Its names have been resolved.
bool expand_builder(const Builder *builder, const Expansion *into, Error *error);
