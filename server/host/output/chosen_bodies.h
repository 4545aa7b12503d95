// The bodies that a user has chosen from a scene, by the ids and names that its joints would use.
#pragma once

#include "server/scene/names.h"

enum { MAX_CHOSEN_BODIES = 64 };

typedef struct {
    uint32_t id;
    char label[SCENE_MAX_NAME + 33];  // as it was typed, or such as "body 3"
} ChosenBody;

/// All zeroes is none.
typedef struct {
    size_t count;
    ChosenBody items[MAX_CHOSEN_BODIES];
} ChosenBodies;

/// `list` is such as "ball,3,wall[-1]".
bool chosen_bodies_read(ChosenBodies *chosen, const char *list, Names *names, Error *error);
