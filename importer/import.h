// A scene that is being made from a model.
#pragma once

#include "importer/shape/surface.h"
#include "importer/warnings.h"
#include "server/scene/names.h"
#include "server/scene/scene.h"

typedef struct {
    char text[SCENE_MAX_NAME + 1];
} BodyName;

typedef struct {
    Scene scene;
    ARRAY(BodyName) names;  // of the scene's bodies
    ARRAY(float) growths;   // m on each side of those, if they were thickened
    Warnings warnings;
} Import;
