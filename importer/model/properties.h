// Custom properties, which Blender exports as a glTF node's "extras".
#pragma once

#include "common/base/error.h"

#define MIN_DENSITY 1e-3  // kg/m^3
#define MAX_DENSITY 1e5

typedef enum { MOBILITY_BY_SHAPE, MOBILITY_STATIC, MOBILITY_DYNAMIC } Mobility;

/// What an object's custom properties ask for, or else those of its parents.
typedef struct {
    Mobility mobility;
    float density;  // kg/m^3, or 0
} Properties;

struct aiMetadata;

/// Changes those that `metadata` has, which may be NULL. An error follows the object's name.
bool properties_read(const struct aiMetadata *metadata, Properties *properties, Error *error);
