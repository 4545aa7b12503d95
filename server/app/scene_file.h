#pragma once

#include "server/game/scene.h"

/// `name` is a built-in scene's, or else a path: "./castle" is a file.
bool scene_file_load(Scene *scene, const char *name, Error *error);
