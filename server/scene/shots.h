// The shots that a scene fires. Errors begin with the rest of their place, as in fields.h.
#pragma once

#include <jansson.h>

#include "server/scene/scene.h"

/// Appends one element of "shots".
bool scene_shots_add(SceneShots *shots, json_t *object, Error *error);

/// Puts them in firing order, and checks how many are in flight at once.
bool scene_shots_finish(Scene *scene, Error *error);
