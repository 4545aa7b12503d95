#include "server/scene/built_in.h"

#include <assert.h>
#include <stdio.h>
#include <string.h>

#include "common/base/text.h"

void built_in_scene_name(const EmbeddedFile *file, char name[BUILT_IN_NAME_SIZE]) {
    snprintf(name, BUILT_IN_NAME_SIZE, "%.*s", (int)strcspn(file->name, "."), file->name);
}

const EmbeddedFile *built_in_scene_find(const char *name) {
    for (size_t i = 0; i < built_in_scenes.count; i++) {
        char known[BUILT_IN_NAME_SIZE];
        built_in_scene_name(&built_in_scenes.files[i], known);
        if (strcmp(name, known) == 0) return &built_in_scenes.files[i];
    }
    return NULL;
}

const EmbeddedFile *built_in_scene_nearest(const char *typed) {
    enum { MAX_SCENES = 64 };
    assert(built_in_scenes.count <= MAX_SCENES);
    char names[MAX_SCENES][BUILT_IN_NAME_SIZE];
    const char *words[MAX_SCENES] = {NULL};
    for (size_t i = 0; i < built_in_scenes.count; i++) {
        built_in_scene_name(&built_in_scenes.files[i], names[i]);
        words[i] = names[i];
    }
    const char *nearest = text_nearest(typed, words, built_in_scenes.count);
    return nearest ? built_in_scene_find(nearest) : embedded_find(&built_in_scenes, typed);
}

void built_in_scene_list(char *list, size_t size) {
    for (size_t i = 0; i < built_in_scenes.count; i++) {
        char name[BUILT_IN_NAME_SIZE];
        built_in_scene_name(&built_in_scenes.files[i], name);
        text_append_choice(list, size, name, i, built_in_scenes.count);
    }
}
