// Makes a body of each of a model's objects.
#pragma once

#include "importer/import.h"
#include "importer/model/model.h"

typedef struct {
    Affine to_world;  // from the model's units and axes
    float density;    // kg/m^3
    size_t max_parts;
    const char *name;  // for an object that has none
} BodyOptions;

/// Adds at least one to an import that has none. No error names the file.
bool bodies_from_model(Import *import, const Model *model, const BodyOptions *options,
                       Error *error);
