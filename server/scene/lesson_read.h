// A scene's lesson. Errors begin with the rest of their place, as in fields.h.
#pragma once

#include <jansson.h>

#include "server/scene/scene.h"

bool lesson_add_part(Lesson *lesson, json_t *object, Error *error);

/// Numbers the parts, and checks the bodies that they name, once the scene has them all.
bool lesson_finish(Scene *scene, Error *error);
