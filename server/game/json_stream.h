// Walks the outer object of a JSON text and its arrays, and has Jansson parse what they hold one
// item at a time. A tree of a whole scene would take ten times the memory of its file.
#pragma once

#include <jansson.h>

#include "common/base/error.h"

typedef struct {
    const char *start, *at, *end;
    size_t max_item_bytes;
} JsonStream;

/// These must take exactly one value from the stream, or fail.
typedef bool JsonMemberReader(JsonStream *stream, const char *key, void *context, Error *error);

/// These borrow `item`.
typedef bool JsonItemReader(json_t *item, void *context, Error *error);

JsonStream json_stream_open(const char *text, size_t size, size_t max_item_bytes);

/// Reads the whole text, which must be one object.
bool json_stream_read_document(JsonStream *stream, JsonMemberReader *read, void *context,
                               Error *error);

// The errors of the next two begin with the rest of the place, as those of fields.h do.

/// Parses the next value and hands it to `read`. Its numbers are all reals.
bool json_stream_read_item(JsonStream *stream, JsonItemReader *read, void *context, Error *error);

/// The same for each element of the next value, which must be an array.
bool json_stream_read_array(JsonStream *stream, JsonItemReader *read, void *context, Error *error);

bool json_stream_is_at_array(JsonStream *stream);
