// The bytes of a JSON file, as UTF-8.
#pragma once

#include <stddef.h>

#include "common/base/error.h"

typedef struct {
    const char *text;  // with no byte-order mark, and no terminator
    size_t size;
    char *converted;  // owned; NULL when `text` points into the file's own bytes
} JsonSource;

/// Takes UTF-8 or UTF-16, with or without a byte-order mark. A failure leaves nothing to free.
bool json_source_open(JsonSource *source, const char *bytes, size_t size, Error *error);

void json_source_free(JsonSource *source);

/// As an editor shows it: from 1, and in characters.
typedef struct {
    size_t line, column;
} JsonPlace;

JsonPlace json_place(const char *text, const char *at);

/// Puts the line and column of `at` before the message, and returns false.
bool json_locate(const char *text, const char *at, Error *error);
