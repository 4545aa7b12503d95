// Files that topple_embed, in cmake/Embed.cmake, compiled into the program. Declare each set as
// `extern const EmbeddedFiles SYMBOL;`.
#pragma once

#include <stddef.h>

typedef struct {
    const char *name;  // without its folder, such as "body.vert"
    const char *text;  // followed by a zero byte
    size_t size;
} EmbeddedFile;

typedef struct {
    const EmbeddedFile *files;
    size_t count;
} EmbeddedFiles;

/// NULL when there is no such file.
const EmbeddedFile *embedded_find(const EmbeddedFiles *set, const char *name);
