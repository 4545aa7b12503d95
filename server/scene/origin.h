// Where in "groups" a scene's bodies were written, for messages.
#pragma once

#include "server/scene/names.h"

#define ORIGIN_LISTED UINT32_MAX

/// The bodies of one copy of a group's "bodies", or of one of its builders.
typedef struct {
    uint32_t first, count;
    uint32_t builder;  // its index in the group, or ORIGIN_LISTED
    char group[SCENE_MAX_NAME + 1];
} Origin;

typedef ARRAY(Origin) Origins;
