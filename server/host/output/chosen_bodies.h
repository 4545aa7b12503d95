// The bodies that a user has chosen from a scene, by the ids and names that its joints would use.
#pragma once

#include "server/scene/scene.h"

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

/// `list` is such as "ball,3,wall[-1]", and `scene` was parsed from `text`.
bool chosen_bodies_read(ChosenBodies *chosen, const char *list, const Scene *scene,
                        const SceneText *text, Error *error);
