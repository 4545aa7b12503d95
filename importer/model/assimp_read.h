// Runs Assimp on a source's files.
#pragma once

#include <assimp/cimport.h>
#include <assimp/scene.h>

#include "importer/model/source.h"

/// Returns NULL, or a scene for aiReleaseImport, in which no face has over three corners. Some
/// damaged files crash Assimp, and the program then ends with a message and the status of bad
/// input.
const struct aiScene *assimp_read(const Source *source, Error *error);
