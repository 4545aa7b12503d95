#include "common/base/embedded.h"

#include <string.h>

const EmbeddedFile *embedded_find(const EmbeddedFiles *set, const char *name) {
    for (size_t i = 0; i < set->count; i++)
        if (strcmp(set->files[i].name, name) == 0) return &set->files[i];
    return NULL;
}
