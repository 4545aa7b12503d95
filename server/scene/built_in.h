// The scenes that are compiled in. Each is a JSON file in built_in/, named without ".json".
#pragma once

#include "common/base/embedded.h"

#define DEFAULT_SCENE "castle"

enum { BUILT_IN_NAME_SIZE = 64 };

extern const EmbeddedFiles built_in_scenes;

void built_in_scene_name(const EmbeddedFile *file, char name[BUILT_IN_NAME_SIZE]);

/// NULL when no built-in scene has that name.
const EmbeddedFile *built_in_scene_find(const char *name);

/// The one whose name `typed` is nearest to, with or without ".json". NULL when none is near.
const EmbeddedFile *built_in_scene_nearest(const char *typed);

enum { BUILT_IN_LIST_SIZE = 640 };

/// Writes their names, as "castle, planks or classic".
void built_in_scene_list(char *list, size_t size);
