// The scenes that are compiled in. Each is a JSON file of this folder, named without ".json".
#pragma once

#include "common/base/embedded.h"

#define DEFAULT_SCENE "castle"

extern const EmbeddedFiles built_in_scenes;

/// NULL when no built-in scene has that name.
const EmbeddedFile *built_in_scene_find(const char *name);

/// Writes their names, as "castle or classic".
void built_in_scene_list(char *list, size_t size);
