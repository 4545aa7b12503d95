// The objects of a model file, in its own units and axes.
#pragma once

#include "importer/model/properties.h"
#include "importer/model/source.h"
#include "importer/shape/surface.h"

typedef struct {
    Triangles triangles;
    uint32_t colour;  // of the material with the most area: 0xRRGGBB in sRGB, or NO_COLOUR
} ModelMesh;

typedef struct {
    char *name;             // may be empty, and hold any bytes
    const ModelMesh *mesh;  // which has triangles
    Affine transform;       // to the model's axes
    Properties properties;
} ModelObject;

typedef struct {
    ModelFormat format;
    bool is_from_blender;        // known of OBJ and STL
    Vec3 origin;                 // in the file, of the axes that the objects are given in
    ARRAY(ModelObject) objects;  // at least one, in the file's order
    ARRAY(ModelMesh) meshes;
} Model;

/// `static_names` is NULL, or the names of objects and parents to mark, with commas between them
/// and with wildcards. In any case model_free must follow. No error names the file.
bool model_read(Model *model, const char *path, const char *static_names, Warnings *warnings,
                Error *error);

void model_free(Model *model);
