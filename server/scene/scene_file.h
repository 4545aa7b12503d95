// Reads the scene that a user has named.
#pragma once

#include "server/scene/scene.h"

/// `name` is a built-in scene's, or else a path: "./castle" is a file.
bool scene_file_load(Scene *scene, const char *name, Error *error);

/// As scene_file_load, but it keeps the text and does not parse it. The caller frees `scene`.
bool scene_file_read(SceneText *scene, const char *name, Error *error);
