// A model's files, in memory. Assimp reads these and never the disk, so a model cannot make it open
// other files. Each format checks and rewrites them first, since Assimp takes some damaged files
// for whole ones, and misreads some whole ones.
#pragma once

#include <stdbool.h>

#include "common/base/array.h"
#include "common/math/quat.h"
#include "importer/warnings.h"

typedef enum { MODEL_GLTF, MODEL_OBJ, MODEL_STL } ModelFormat;

/// A zero byte follows them.
typedef struct {
    char *items;
    size_t count;
} Bytes;

typedef struct {
    char name[32];  // by which Assimp asks for it; its ending chooses the reader
    Bytes bytes;
} SourceFile;

typedef struct {
    const char *path;  // borrowed
    ModelFormat format;
    bool is_from_blender;     // known of OBJ and STL
    Vec3 origin;              // what was taken off each vertex, so that a float keeps its detail
    ARRAY(SourceFile) files;  // the model, and then those that it names
} Source;

/// Reads the model's own file. In any case source_free must follow. No error names the model.
bool source_read(Source *source, const char *path, Error *error);

/// Takes `bytes` as a further file, and returns its name, which lasts until the next is added.
const char *source_add(Source *source, Bytes bytes, const char *ending);

/// As source_add, for a file that the model names. That must be in or below the model's folder,
/// and have one of the `endings`, as in "bin glbin". Returns NULL after an error.
const char *source_add_named(Source *source, const char *name, const char *endings, Error *error);

/// Takes `bytes` in place of the model's own.
void source_replace(Source *source, Bytes bytes);

void source_free(Source *source);
