// Reads JSON as people type it: with comments, trailing commas, and true, false and null in any
// letter case. The caller walks the outer object and its lists, and takes a tree of one item at a
// time, because a tree of a whole scene would take ten times the memory of its file.
//
// Jansson holds the trees and decodes escapes. Its parser knows none of the forms above, and could
// not name the place in the user's file if it were given a cleaned copy.
#pragma once

#include <jansson.h>

#include "common/json/source.h"

enum { JSON_MAX_DEPTH = 16 };  // of lists and objects within one item

typedef struct {
    const char *start, *at, *end;
    size_t max_item_bytes;     // comments do not count
    const char *refused_item;  // where the item begins that a JsonItemReader refused, or NULL

    // For the reader's own use.
    size_t comment_bytes;  // passed so far
    const char *item_start;
    size_t comment_bytes_before_item;
    int depth;
} JsonStream;

/// These must take exactly one value from the stream, or fail.
typedef bool JsonMemberReader(JsonStream *stream, const char *key, void *context, Error *error);

/// These borrow `item`.
typedef bool JsonItemReader(json_t *item, void *context, Error *error);

JsonStream json_stream_open(const JsonSource *source, size_t max_item_bytes);

/// Whether nothing is left but blanks and comments.
bool json_stream_is_at_end(JsonStream *stream);

// The errors of the next three begin with a line and a column.

/// Reads the next value, which must be an object. It is for `read` to notice a repeated key.
bool json_stream_read_object(JsonStream *stream, JsonMemberReader *read, void *context,
                             Error *error);

/// Fails if anything but blanks and comments is left.
bool json_stream_finish(JsonStream *stream, Error *error);

/// The next value, which the caller owns, or NULL. Its keys are as they were typed, and no two of
/// an object differ only in letter case. Its numbers are reals, except for digits that follow a
/// digit and a comma, as in [0,5]: those are integers, by which json_hint_decimal_comma knows them.
json_t *json_stream_parse(JsonStream *stream, Error *error);

// The errors of the next two begin with the rest of a path, as in "[3]: must be a number".

/// Parses the next value and hands it to `read`.
bool json_stream_read_item(JsonStream *stream, JsonItemReader *read, void *context, Error *error);

/// The same for each element of the next value, which must be a list.
bool json_stream_read_array(JsonStream *stream, JsonItemReader *read, void *context, Error *error);
