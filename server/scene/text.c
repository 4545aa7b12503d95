#include "server/scene/text.h"

#include <string.h>

#include "common/base/memory.h"

static char *copy(const char *text, size_t size) {
    char *copied = memory_allocate(size + 1, 1);
    return size > 0 ? memcpy(copied, text, size) : copied;
}

SceneText scene_text_copy(const char *name, const char *text, size_t size) {
    return (SceneText){copy(name, strlen(name)), copy(text, size), size};
}

void scene_text_free(SceneText *scene) {
    free(scene->name);
    free(scene->text);
    *scene = (SceneText){0};
}
