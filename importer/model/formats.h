// Each checks a source that has just been read, adds the files that it names, and leaves it in a
// form that Assimp reads rightly.
#pragma once

#include "importer/model/source.h"

bool gltf_prepare(Source *source, Error *error);
bool obj_prepare(Source *source, Warnings *warnings, Error *error);
bool stl_prepare(Source *source, Error *error);

/// A binary file's number, which is little-endian.
static inline size_t read_uint32(const char *bytes) {
    const unsigned char *b = (const unsigned char *)bytes;
    return b[0] | (size_t)b[1] << 8 | (size_t)b[2] << 16 | (size_t)b[3] << 24;
}
