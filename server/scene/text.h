// A scene as it was written, from which its world can be made any number of times.
#pragma once

#include <stddef.h>

/// Owns both strings. All zeroes is none.
typedef struct {
    char *name;  // a built-in scene's, or a path; for messages
    char *text;
    size_t size;
} SceneText;

SceneText scene_text_copy(const char *name, const char *text, size_t size);
void scene_text_free(SceneText *scene);
